-- Scatters the game's ores in a map's rock. The engine's generate_ores knows no footprint, and no biomes here.
-- Each mapblock depends on nothing but its position and the world's seed.

---@class imagemap.ores
local ores = {}

---@class imagemap.Ore
---@field node {name: string, param2: integer}
---@field salt integer
---@field clusters number In one mapblock, on average.
---@field side integer Of a cluster's cube.
---@field count number Ores in one cluster, on average.
---@field y_min number
---@field y_max number
---@field noise table?
---@field threshold number

local MODULUS = 2147483647
local BLOCK_NODES = 4096
local band, bxor, rshift = bit.band, bit.bxor, bit.rshift

---@type imagemap.Ore[]?
local in_stone

---@type integer[]
local chosen = {}

---The same on every engine, unlike PseudoRandom and PcgRandom, and with no call out of Lua.
---@param state integer
---@return integer
local function roll(state)
	return (bxor(state, rshift(state, 15)) * 48271 + 11) % MODULUS
end

---@param text string
---@return integer
local function hash(text)
	local state = 1
	for place = 1, #text do
		state = roll((state + text:byte(place)) % MODULUS)
	end
	return state
end

---@param wherein string|string[]|nil
---@param stone string
---@return boolean
local function is_among(wherein, stone)
	local names = type(wherein) == "table" and wherein or { wherein } ---@cast names string[]
	for _, name in pairs(names) do
		local group = name:match("^group:(.*)")
		if group and core.get_item_group(stone, group) ~= 0 or (core.registered_nodes[name] or {}).name == stone then
			return true
		end
	end
	return false
end

---@param definition table
---@param stone string
---@return imagemap.Ore?
local function read(definition, stone)
	local node, biomes = core.registered_nodes[definition.ore or ""], definition.biomes
	local is_anywhere = biomes == nil or type(biomes) == "table" and next(biomes) == nil
	-- A spring in a cliff face or at the map's edge would run.
	local is_dry = node and (node.liquidtype or "none") == "none" and not node.floodable
	if not (node and is_dry and is_anywhere and (definition.ore_type or "scatter") == "scatter")
		or not is_among(definition.wherein, stone) then
		return nil
	end
	local ore = {
		node = { name = node.name, param2 = definition.ore_param2 or 0 },
		clusters = BLOCK_NODES / math.max(1, definition.clust_scarcity or 1),
		side = math.min(16, math.floor(definition.clust_size or 0)),
		count = definition.clust_num_ores or 1,
		y_min = definition.y_min or definition.height_min or -31000,
		y_max = definition.y_max or definition.height_max or 31000,
		noise = definition.noise_params and (core.get_value_noise or core.get_perlin)(definition.noise_params),
		threshold = definition.noise_threshold or 0,
		salt = 0,
	}
	-- The engine's handles, and so the order of its table, differ from one start to the next.
	local traits = { core.get_mapgen_setting("seed") or "", node.name, ore.clusters, ore.count, ore.y_min, ore.y_max }
	ore.salt = hash(table.concat(traits, " "))
	return ore
end

---Not before the world runs: only then are its seed and its noises there.
---@param stone string
---@return imagemap.Ore[]
local function list(stone)
	if not in_stone then
		local found = {}
		for _, definition in pairs(core.registered_ores) do
			found[#found + 1] = read(definition, stone)
		end
		table.sort(found, function(one, other)
			return one.salt < other.salt
		end)
		in_stone = found
	end
	return in_stone
end

---@param stone string
---@param name string
---@return boolean
function ores.includes(stone, name)
	for _, ore in ipairs(list(stone)) do
		if ore.node.name == name then
			return true
		end
	end
	return false
end

---Fills `chosen` with `(z * 16 + x) * 16 + y`. A cluster wraps around the block, so that its edges get their share.
---@param ore imagemap.Ore
---@param origin imagemap.Pos
---@param rock string
---@return integer count
local function choose(ore, origin, rock)
	local state = roll((roll((roll((ore.salt + origin.x) % MODULUS) + origin.y) % MODULUS) + origin.z) % MODULUS)
	local side, count, lowest, highest = ore.side, 0, ore.y_min - origin.y, ore.y_max - origin.y
	local chance = MODULUS * ore.count / side ^ 3
	state = roll(state)
	for _ = 1, math.floor(ore.clusters + state / MODULUS) do
		state = roll(state)
		local left, bottom, front = band(state, 15), band(rshift(state, 8), 15), band(rshift(state, 16), 15)
		local is_wanted = not ore.noise or ore.noise:get_3d(vector.offset(origin, left, bottom, front)) >= ore.threshold
		for cell = 0, is_wanted and side ^ 3 - 1 or -1 do
			state = roll(state)
			if state < chance then
				local y = band(bottom + math.floor(cell / side ^ 2), 15)
				local index = (band(front + math.floor(cell / side) % side, 15) * 16 + band(left + cell % side, 15)) * 16 + y
				if y >= lowest and y <= highest and band(rshift(rock:byte(rshift(index, 3) + 1), index % 8), 1) == 1 then
					count = count + 1
					chosen[count] = index
				end
			end
		end
	end
	return count
end

---@param manip core.VoxelManip
---@param stone string
---@param origin imagemap.Pos
---@param rock string One bit a node, set where an ore may go.
function ores.scatter(manip, stone, origin, rock)
	local pos = vector.new(0, 0, 0)
	for _, ore in ipairs(list(stone)) do
		if ore.y_max >= origin.y and ore.y_min < origin.y + 16 then
			for place = 1, choose(ore, origin, rock) do
				local index = chosen[place]
				pos.x, pos.y, pos.z = origin.x + band(rshift(index, 4), 15), origin.y + index % 16, origin.z + rshift(index, 8)
				manip:set_node_at(pos, ore.node)
			end
		end
	end
end

return ores
