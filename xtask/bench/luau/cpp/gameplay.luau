-- Each operation has a name, and a function that does it `count` times and checks what came of it.
local actor, world = FActor.new(), FWorld.new()
local a, b = FVec.new(1, 2, 3), FVec.new(4, 5, 6)

return {
	{ "construct a vector", function(count)
		local made
		for step = 1, count do made = FVec.new(step, 2, 3) end
		assert(made.X == count)
	end },
	{ "`a + b`", function(count)
		local sum
		for _ = 1, count do sum = a + b end
		assert(sum.Z == 9)
	end },
	{ "`a:Dot(b)`", function(count)
		local product
		for _ = 1, count do product = a:Dot(b) end
		assert(product == 32)
	end },
	{ "`actor.Position.X`", function(count)
		local x
		actor.Position = a
		for _ = 1, count do x = actor.Position.X end
		assert(x == 1)
	end },
	{ "`actor.Position = b`", function(count)
		for _ = 1, count do actor.Position = b end
		assert(actor.Position.X == 4)
	end },
	{ "return a vector", function(count)
		local position
		actor.Position = a
		for _ = 1, count do position = actor:GetPosition() end
		assert(position.Y == 2)
	end },
	{ "pass a vector", function(count)
		for _ = 1, count do actor:SetPosition(b) end
		assert(actor.Position.Y == 5)
	end },
	{ "pass a string", function(count)
		local matches
		for _ = 1, count do matches = actor:IsNamed("Gatekeeper") end
		assert(matches)
	end },
	{ "read a string", function(count)
		local name
		for _ = 1, count do name = actor.Name end
		assert(name == "Gatekeeper")
	end },
	{ "return a pointer", function(count)
		local player
		for _ = 1, count do player = world:GetPlayer() end
		assert(player.Health == 100)
	end },
	{ "loop over objects, each", function(count)
		local sum = 0
		for _ = 1, count / 100 do
			for _, each in world.Actors do sum += each.Health end
		end
		assert(sum == count * 100)
	end },
	{ "loop over numbers, each", function(count)
		local sum = 0
		for _ = 1, count / 100 do
			for _, score in world.Scores do sum += score end
		end
		assert(sum == count)
	end },
	{ "C++ calls a callback", function(count)
		assert(world:Repeat(count, function(seconds) return seconds * 2 end) == count * 2)
	end },
	{ "C++ calls an override", function(count)
		local brain = { Think = function(_, seconds) return seconds * 2 end }
		assert(world:Ponder(count, brain) == count * 2)
	end },
	{ "`FActor.new().Position.X`", function(count)
		local x
		for _ = 1, count do x = FActor.new().Position.X end
		assert(x == 1)
	end },
}
