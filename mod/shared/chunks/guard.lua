-- From Luanti 5.10, a script on the generator's own thread keeps it out of land that is built already.
-- This is the other end of that script, guard_script.lua.

local import = ... ---@type imagemap.Import

---@class imagemap.guard
local guard = { is_available = core.register_mapgen_script ~= nil and core.ipc_set ~= nil }

---What the generator made of a mapblock, and was not allowed to write.
---@class imagemap.Offered
---@field origin imagemap.Pos
---@field runs string Four bytes a run: its length less one, its content id with the low byte first, and param2.

local is_protecting = false

if guard.is_available then
	core.register_mapgen_script(import("guard_script_path"))
	core.set_gen_notify({ custom = true }, nil, { "imagemap:offered" })
end

---@param reaches imagemap.Area[]
function guard.protect(reaches)
	-- A chunk that is on its way may have been guarded for a map that has gone since.
	is_protecting = is_protecting or #reaches > 0
	core.ipc_set("imagemap:reaches", reaches)
end

---If the chunk is generated again, all of it is guarded.
---@param corner imagemap.Pos
function guard.note_built(corner)
	if is_protecting then
		core.ipc_set("imagemap:built " .. core.pos_to_string(corner), true)
	end
end

---For the chunk that has just been generated.
---@return imagemap.Offered[]
function guard.offered()
	return is_protecting and (core.get_mapgen_object("gennotify").custom or {})["imagemap:offered"] or {}
end

---@param offered imagemap.Offered
---@param found integer[] The mapblock's content ids in the world.
---@return imagemap.Nodes
function guard.differences(offered, found)
	local nodes, index, runs = {}, 0, offered.runs
	for start = 1, #runs, 4 do
		local extra, low, high, param2 = runs:byte(start, start + 3)
		local id, node = low + 256 * high, nil
		for _ = 0, extra do
			index = index + 1
			if id ~= found[index] and id ~= core.CONTENT_IGNORE then
				node = node or { id = id, param2 = param2 }
				nodes[index] = node
			end
		end
	end
	return nodes
end

return guard
