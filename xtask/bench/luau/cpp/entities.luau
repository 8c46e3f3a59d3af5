-- As in gameplay.luau. The entities are the numbers from 0 to `count - 1`.
local world = Level.GetWorld()

return {
	{ "get a component, and assign a field", function(count)
		for entity = 0, count - 1 do world:Get(entity, FArmour).Strength = entity end
		assert(world:Get(7, FArmour).Strength == 7)
	end },
	{ "get a component, and add to a field", function(count)
		local before = world:Get(7, FArmour).Strength
		for entity = 0, count - 1 do world:Get(entity, FArmour).Strength += 1 end
		assert(world:Get(7, FArmour).Strength == before + 1)
	end },
	{ "get a component, and assign `Position.X`", function(count)
		for entity = 0, count - 1 do world:Get(entity, FBody).Position.X = entity end
		assert(world:Get(7, FBody).Position.X == 7)
	end },
	{ "loop over two components, each", function(count)
		local visits = 0
		for _, body, armour in world:Each(FBody, FArmour) do
			body.Position.X = armour.Strength
			visits += 1
		end
		assert(visits == count and world:Get(7, FBody).Position.X == world:Get(7, FArmour).Strength)
	end },
}
