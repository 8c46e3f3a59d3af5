--!strict
-- Walks through fire, and drinks a potion when it hurts too much.

local stage: Game_CStage = ...
local steps = 0
local FireWalker = {}

function FireWalker.Describe(self: any): string
	return `fire-walking {Game.CBehaviour.base(self):Describe()}, step {steps}`
end

function FireWalker.Tick(
	self: any,
	transform: Core_FTransform,
	health: Game_FHealth,
	inventory: Game_FInventory,
	seconds: number
)
	steps += 1
	local by = Core.FVector.new()
	by.X = 4 * seconds
	transform:Move(by)
	local left = health:Damage(40, Game.EDamage.Fire)
	for _, item in inventory.Items do
		if item.Name == "Potion" and left < 50 and item.Count > 0 then
			item.Count -= 1
			health.Current += 30
		end
	end
	Game.CBehaviour.base(self):Tick(transform, health, inventory, seconds)
end

stage:Attach(FireWalker)
