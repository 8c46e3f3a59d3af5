--!strict
-- Chases its target, and takes one of its lives when it gets there.

local Enemy = Gems.CScript.extend("Enemy", {
	Speed = mirrorc.field(2, { Editable = true, ClampMin = 0, Units = "m/s" }),
	Target = mirrorc.entity({ Editable = true }),
})

function Enemy:Update(game, entity, seconds)
	local world = game:GetWorld()
	local body = world:Get(entity, Gems.FBody)
	if not world:IsAlive(self.Target) then
		for living in world:Each(Gems.FHealth) do
			self.Target = living
		end
	end

	local prey = world:Get(self.Target, Gems.FBody)
	local health = world:Get(self.Target, Gems.FHealth)
	if not body then
		return
	elseif not prey or not health then
		body.Velocity = Gems.FVec.new()
	elseif body:Touches(prey) then
		health.Lives -= 1
		world:Add(entity, Gems.FDead)
	else
		body.Velocity = body.Position:DirectionTo(prey.Position) * self.Speed
	end
end

return Enemy
