-- Where the engine's generator can have written around a chunk, and what, by the engine's own reports and rules.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local guard = import("shared/chunks/guard") ---@type imagemap.guard
local hollows = import("shared/chunks/hollows") ---@type imagemap.hollows
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen
local natural = import("shared/chunks/natural") ---@type imagemap.natural

---@class imagemap.traces
local traces = {}

---@class imagemap.Trace
---@field area imagemap.Area
---@field explains fun(was: integer?, now: integer, x: number, y: number, z: number): any `was` is nil outside maps.
---@field names string[]? Where none of these nodes is, there is nothing to explain.
---@field digs boolean? Whether it is asked about hollows outside maps too.

local AIR = core.CONTENT_AIR
-- The engine numbers decorations from 0, and a game may register its own after this mod has looked.
local MOST_DECORATIONS = 8192

core.register_on_mods_loaded(function()
	if mapgen.is_singlenode() then
		return
	end
	natural.list()
	if not guard.is_available then
		local numbers = {}
		for number = 1, MOST_DECORATIONS do
			numbers[number] = number - 1
		end
		core.set_gen_notify("dungeon, temple, cave_begin, cave_end, large_cave_begin, large_cave_end, decoration", numbers)
	end
end)

---With several emerge threads, a neighbour can be finished after the generator has copied it. What the copy had
---of that neighbour's beginnings is then written over it.
---@param found imagemap.Trace[]
---@param chunk imagemap.Area
---@param offered imagemap.Offered[]
local function add_stale_copies(found, chunk, offered)
	local manip, is_guarded = core.get_mapgen_object("voxelmanip"), {}
	local function get_node(pos)
		return manip:get_node_at(pos)
	end
	local function explains(_, _, x, y, z)
		return get_node(vector.new(x, y, z)).name ~= "ignore"
	end
	for _, block in ipairs(offered) do
		is_guarded[blocks.key(block.origin.x, block.origin.y, block.origin.z)] = true
	end
	for _, origin in ipairs(blocks.of(blocks.grown(chunk, blocks.SIDE))) do
		if not is_guarded[blocks.key(origin.x, origin.y, origin.z)] and not blocks.is_generated(origin, get_node) then
			found[#found + 1] = { area = blocks.area(origin), explains = explains }
		end
	end
end

---@param found imagemap.Trace[]
---@param reports table<string, imagemap.Pos[]>
---@param settled imagemap.Area? Where there is nothing to find.
local function add_decorations(found, reports, settled)
	for key, places in pairs(reports) do
		local decoration = natural.decoration(key)
		for _, pos in ipairs(decoration and places or {}) do
			---@cast decoration imagemap.Decoration
			local min, max = vector.subtract(pos, decoration.reach), vector.add(pos, decoration.reach)
			local is_settled = settled and blocks.contains(settled, min.x, min.y, min.z)
				and blocks.contains(settled, max.x, max.y, max.z)
			if not is_settled then
				found[#found + 1] = {
					area = { min = min, max = max },
					explains = function(was, now)
						return decoration.forced[now] or was == AIR and decoration.ids[now]
					end,
				}
			end
		end
	end
end

---Snow falls from a mapblock above the chunk, and a dungeon turns every wall in its reach mossy, whoever built it.
---@param found imagemap.Trace[]
---@param chunk imagemap.Area
local function add_weathering(found, chunk)
	local ids = natural.ids()
	found[#found + 1] = {
		area = { min = chunk.min, max = vector.offset(chunk.max, 0, blocks.SIDE, 0) },
		names = natural.names(ids.dust),
		explains = function(was, now)
			return was == AIR and ids.dust[now]
		end,
	}
	for wall, mossy in pairs(ids.mossy) do
		found[#found + 1] = {
			area = blocks.grown(chunk, blocks.SIDE),
			names = natural.names(mossy),
			explains = function(was, now)
				return was == wall and mossy[now]
			end,
		}
	end
end

---A chunk that is generated again gets its biomes and ores again, in every mapblock.
---@param chunk imagemap.Area
---@return imagemap.Trace
local function strata(chunk)
	local ids = natural.ids()
	return {
		area = chunk,
		explains = function(was, now)
			return ids.base[was] and ids.soil[now] or (ids.ores[now] or {})[was]
		end,
	}
end

---v6 reports neither its trees nor its sliding mud.
---@param chunk imagemap.Area
---@return imagemap.Trace
local function v6_surface(chunk)
	return {
		area = blocks.grown(chunk, blocks.SIDE),
		explains = function(_, now)
			return natural.ids().v6[now]
		end,
	}
end

---For the chunk that has just been generated.
---@param chunk imagemap.Area
---@param land imagemap.Land
---@param offered imagemap.Offered[]
---@param is_first boolean If not, people have had time to build anywhere, and only what is known exactly counts.
---@return imagemap.Trace[]
function traces.of(chunk, land, offered, is_first)
	local found = {}
	add_stale_copies(found, chunk, offered)
	if guard.is_available then
		return found
	end
	local reports, is_v6 = core.get_mapgen_object("gennotify"), core.get_mapgen_setting("mg_name") == "v6"
	add_decorations(found, reports, is_first and chunk or nil)
	add_weathering(found, chunk)
	found[#found + 1] = hollows.dungeons(chunk, land, reports)
	found[#found + 1] = not is_v6 and hollows.tunnels(chunk) or nil
	if is_first then
		found[#found + 1] = hollows.caves(chunk, land, reports)
		found[#found + 1] = is_v6 and v6_surface(chunk) or hollows.caverns(chunk)
	else
		found[#found + 1] = strata(chunk)
	end
	return found
end

return traces
