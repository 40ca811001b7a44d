-- The traces of what the engine digs: tunnels, caverns, caves and dungeons. Each is told from a mine by its shape.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local natural = import("shared/chunks/natural") ---@type imagemap.natural
local strays = import("shared/chunks/strays") ---@type imagemap.strays

---@class imagemap.hollows
local hollows = {}

local AIR, IGNORE = core.CONTENT_AIR, core.CONTENT_IGNORE

-- The engine's defaults. In a new world it tells its settings only once it has saved.
local TUNNEL_NOISES = {
	{ offset = 0, scale = 12, spread = vector.new(61, 61, 61), seed = 52534, octaves = 3, persistence = 0.5 },
	{ offset = 0, scale = 12, spread = vector.new(67, 67, 67), seed = 10325, octaves = 3, persistence = 0.5 },
}
local TUNNEL_WIDTH, CAVERN_LIMIT = 0.09, -256
-- The engine works its noise out for a whole chunk at once, which rounds differently.
local ROUNDING = 0.002

-- From the middle of a room's floor: the room itself, and the corridors that leave it.
local ROOM_REACH, DUNGEON_REACH = 8, 32

---All within two nodes, since a corridor's walls have gaps where it leaves the ground.
local NEARBY = {}
for way = 0, 124 do
	NEARBY[way + 1] = { way % 5 - 2, math.floor(way / 5) % 5 - 2, math.floor(way / 25) - 2 }
end

---@param x number
---@param y number
---@param z number
---@return number
local function hash(x, y, z)
	return (z * 65536 + y) * 65536 + x
end

---@param reports table<string, imagemap.Pos[]?>
---@param ... string
---@return imagemap.Pos[]
local function reported(reports, ...)
	local places = {}
	for _, key in ipairs({ ... }) do
		table.insert_all(places, reports[key] or {})
	end
	return places
end

---Whether a changed node is joined, through others like it, to a reported place or to more of them outside the maps.
---@param land imagemap.Land
---@param made_of imagemap.Ids
---@param places imagemap.Pos[]
---@param steps integer[][]
---@return fun(x: number, y: number, z: number): boolean
local function joined_to(land, made_of, places, steps)
	local is_ground, is_reported, groups = natural.ids().ground, {}, {}
	for _, pos in ipairs(places) do
		is_reported[hash(pos.x, pos.y, pos.z)] = true
	end
	return function(x, y, z)
		local group = groups[hash(x, y, z)]
		local open = { not group and { x, y, z } or nil }
		group = group or { is_joined = false }
		groups[hash(x, y, z)] = group
		while #open > 0 do
			local from = table.remove(open)
			for _, step in ipairs(steps) do
				local a, b, c = from[1] + step[1], from[2] + step[2], from[3] + step[3]
				local key = hash(a, b, c)
				if not groups[key] then
					local now, was = land.node(a, b, c)
					if made_of[now] and is_ground[was] and now ~= was then
						groups[key], open[#open + 1] = group, { a, b, c }
					end
					group.is_joined = group.is_joined or is_reported[key] or not was and (made_of[now] or now == IGNORE) or false
				end
			end
		end
		return group.is_joined
	end
end

---@param name string
---@return string
local function setting_of_mapgen(name)
	return "mg" .. core.get_mapgen_setting("mg_name") .. "_" .. name
end

---@type (fun(x: number, y: number, z: number): boolean)?
local is_in_tunnel

---@return fun(x: number, y: number, z: number): boolean
local function tunnel_noise()
	local width = tonumber(core.get_mapgen_setting(setting_of_mapgen("cave_width")) or "") or TUNNEL_WIDTH
	local noises, pos = {}, vector.new(0, 0, 0)
	for number, usual in ipairs(TUNNEL_NOISES) do
		noises[number] = core.get_perlin(core.get_mapgen_setting_noiseparams(setting_of_mapgen("np_cave" .. number)) or usual)
	end
	return function(x, y, z)
		pos.x, pos.y, pos.z = x, y, z
		local first = 1 - math.abs(noises[1]:get_3d(pos))
		return first > 0 and first * (1 - math.abs(noises[2]:get_3d(pos))) > width - ROUNDING
	end
end

---Where two noises meet, in the chunk and in the layer under it.
---@param chunk imagemap.Area
---@return imagemap.Trace
function hollows.tunnels(chunk)
	is_in_tunnel = is_in_tunnel or tunnel_noise()
	local ids, is_dug = natural.ids(), is_in_tunnel
	local function explains(was, now, x, y, z)
		if now == AIR then
			return (not was or ids.ground[was]) and is_dug(x, y, z)
		end
		-- A biome lays its stone on a tunnel's roof, and its soil on the first ground anywhere under it.
		for above = y + 1, ids.soil[was] and ids.soil[now] and chunk.max.y or y do
			if is_dug(x, above, z) then
				return true
			end
		end
		return was and ids.soil[now] and is_dug(x, y - 1, z)
	end
	return { area = { min = vector.offset(chunk.min, 0, -1, 0), max = chunk.max }, explains = explains, digs = true }
end

---They too take the layer under the chunk.
---@param chunk imagemap.Area
---@return imagemap.Trace?
function hollows.caverns(chunk)
	local limit = tonumber(core.get_mapgen_setting(setting_of_mapgen("cavern_limit")) or "") or CAVERN_LIMIT
	local under = chunk.min.y - 1
	return under < limit and {
		area = { min = vector.new(chunk.min.x, under, chunk.min.z), max = vector.new(chunk.max.x, under, chunk.max.z) },
		digs = true,
		explains = function(was, now)
			return now == AIR and (not was or natural.ids().ground[was])
		end,
	} or nil
end

---Those that wander. The engine reports only their ends.
---@param chunk imagemap.Area
---@param land imagemap.Land
---@param reports table<string, imagemap.Pos[]?>
---@return imagemap.Trace?
function hollows.caves(chunk, land, reports)
	local ids, ends = natural.ids(), reported(reports, "cave_begin", "cave_end", "large_cave_begin", "large_cave_end")
	local is_cave = joined_to(land, ids.hollow, ends, strays.SIDES)
	return ends[1] and {
		area = blocks.grown(chunk, blocks.SIDE),
		digs = true,
		explains = function(was, now, x, y, z)
			-- A flooded cave leaves water hanging in a map's air, where nothing shows the way that it came.
			return ids.hollow[now] and (not was or was == AIR or ids.ground[was] and is_cave(x, y, z))
		end,
	}
end

---@param chunk imagemap.Area
---@param land imagemap.Land
---@param reports table<string, imagemap.Pos[]?>
---@return imagemap.Trace?
function hollows.dungeons(chunk, land, reports)
	local ids, rooms = natural.ids(), reported(reports, "dungeon", "temple")
	local is_joined = joined_to(land, ids.walls, rooms, NEARBY)
	local function is_wall(x, y, z)
		local now, was = land.node(x, y, z)
		return ids.walls[now] and (not was or ids.ground[was] and now ~= was and is_joined(x, y, z))
	end
	local function is_in_room(x, y, z)
		for _, room in ipairs(rooms) do
			if math.max(math.abs(x - room.x), math.abs(z - room.z), math.abs(y - room.y - ROOM_REACH)) <= ROOM_REACH then
				repeat
					y = y - 1
				until y < room.y - DUNGEON_REACH or land.node(x, y, z) ~= AIR
				return is_wall(x, y, z) or not select(2, land.node(x, y, z))
			end
		end
		return false
	end
	local function is_in_corridor(x, y, z)
		for _, step in ipairs(NEARBY) do
			if is_wall(x + step[1], y + step[2], z + step[3]) then
				return true
			end
		end
		return false
	end
	local function explains(was, now, x, y, z)
		if now == AIR then
			return was and is_in_room(x, y, z) or is_in_corridor(x, y, z)
		end
		return was and is_wall(x, y, z)
	end
	local area ---@type imagemap.Area?
	for _, room in ipairs(rooms) do
		area = blocks.joined(blocks.grown({ min = room, max = room }, DUNGEON_REACH), area)
	end
	area = area and blocks.overlap(area, blocks.grown(chunk, blocks.SIDE))
	return area and { area = area, explains = explains, digs = true }
end

return hollows
