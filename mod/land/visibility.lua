-- Gets land that a job has changed to players who are some way off. The engine sends them no mapblock that it takes
-- for plain air, so old land would hang in their sky, and new land would be missing.

local import = ... ---@type imagemap.Import
local blocks = import("shared/blocks") ---@type imagemap.blocks
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes

---@class imagemap.visibility
local visibility = {}

-- Further than an engine sends land by default, since a client keeps what it has seen.
local FURTHEST_VIEW = 400

-- Before 5.9, a VoxelManip leaves the engine believing that a mapblock is still plain air.
local HAS_STALE_BELIEF = core.register_mapgen_script == nil

-- Not through the wrapper, since this is nobody's change.
local swap_node = core.swap_node

---@param origins imagemap.Pos[]
local function send(origins)
	for _, player in ipairs(core.get_connected_players()) do
		for _, origin in ipairs(origins) do
			if vector.distance(origin, player:get_pos()) < FURTHEST_VIEW then
				player:send_mapblock(vector.divide(origin, blocks.SIDE))
			end
		end
	end
end

---@param pos imagemap.Pos
---@return boolean
local function is_opaque(pos)
	return (core.registered_nodes[core.get_node(pos).name] or {}).paramtype ~= "light"
end

---@param origin imagemap.Pos
---@return boolean
local function may_have_surface(origin)
	for corner = 0, 3 do
		if not is_opaque(vector.offset(origin, corner % 2 * 15, 15, math.floor(corner / 2) * 15)) then
			return not mapgen.is_blank(origin, vector.add(origin, 15))
		end
	end
	return false
end

---The engine looks again once a single node has changed the light. That wakes any liquid beside it, so it must not
---be beside a mapblock that is still to be rewritten.
---@param origin imagemap.Pos
local function make_it_look(origin)
	local pos = vector.offset(origin, 8, 1, 8)
	local node = core.get_node(pos)
	if core.registered_nodes[node.name] and node.name ~= "ignore" then
		swap_node(pos, { name = is_opaque(pos) and "air" or nodes.by_role.stone })
		swap_node(pos, node)
	end
end

---@param change imagemap.Change It has just been written.
function visibility.show(change)
	if change.emptied[1] then
		-- Until this step is over, the engine takes those mapblocks to have been sent.
		core.after(0, send, change.emptied)
	end
	local has_nodes = change.batch[1] or #change.patch > 0
	for _, origin in ipairs(HAS_STALE_BELIEF and has_nodes and blocks.of(change.area --[[@as imagemap.Area]]) or {}) do
		if may_have_surface(origin) then
			make_it_look(origin)
		end
	end
end

return visibility
