-- Sorts writes into players' changes, which repairs must spare, and the work of a map generator.

local import = ... ---@type imagemap.Import
local failure = import("failure") ---@type imagemap.failure
local nodes = import("nodes") ---@type imagemap.nodes
local session = import("session") ---@type imagemap.session
local survey = import("survey") ---@type imagemap.survey
local writes = import("writes") ---@type imagemap.writes

---@class imagemap.edits
local edits = {}

local FLUSH_SECONDS = 2
local RIM = 1.5

---@type imagemap.Edit[]
local waiting = {}

---What other mods have written for the chunk that is being generated.
---@class imagemap.Intrusions
---@field nodes imagemap.Pos[]
---@field any boolean

---@type imagemap.Intrusions?
local intrusions

---Hands the library the changes that it does not have yet.
function edits.flush()
	if #waiting > 0 and session.world then
		local batch = waiting
		waiting = {}
		failure.check(session.world:note_edits(batch))
	end
end

---@param pos imagemap.Pos
local function node_written(pos)
	if intrusions then
		intrusions.any = true
	end
	if session.singlenode or not session.map_around(pos, RIM) then
		return
	end
	-- Read back, since the write may have failed, or have been changed by the node's own callbacks.
	local node, exact = core.get_node(pos), vector.round(pos)
	if intrusions then
		table.insert(intrusions.nodes, exact)
	elseif node.name ~= "ignore" then
		waiting[#waiting + 1] = { pos = exact, kind = nodes.kind(node.name), param2 = node.param2 }
		if #waiting == 1 then
			core.after(FLUSH_SECONDS, failure.logged(edits.flush))
		end
	end
end

---@param area imagemap.Area
local function area_written(area)
	local world = session.world
	if intrusions then
		intrusions.any = true
	elseif world and not session.singlenode and #session.maps > 0 then
		edits.flush()
		for _, block in ipairs(failure.check(world:blocks_at_risk(area))) do
			failure.check(world:note_survey((survey.take(block))))
		end
	end
end

function edits.begin_generation()
	writes.watch_manips()
	intrusions = { nodes = {}, any = false }
end

---@return imagemap.Intrusions
function edits.end_generation()
	local result = intrusions or { nodes = {}, any = true }
	intrusions = nil
	return result
end

writes.watch(node_written, failure.logged(area_written))
session.on_close(edits.flush)

return edits
