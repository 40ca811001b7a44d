-- The job that generates all of a map now.

local import = ... ---@type imagemap.Import
local emerge = import("emerge") ---@type imagemap.emerge
local failure = import("failure") ---@type imagemap.failure
local mapgen = import("mapgen") ---@type imagemap.mapgen
local rewrite = import("rewrite") ---@type imagemap.rewrite
local session = import("session") ---@type imagemap.session

local S = core.get_translator("imagemap")

---@class imagemap.build
local build = {}

-- Enough to keep every emerge thread busy, and few enough that players' own land is not kept waiting.
local CHUNKS_AT_ONCE = 8

---@param job imagemap.Job
---@param name string
---@return string
local function run(job, name)
	rewrite.catch_up(job)
	local map = failure.check(session.require_world():map_named(name))
	job.label = S("Building \"@1\"", map.name)
	local asked, built, failed = 0, 0, nil ---@type integer, integer, imagemap.Pos?
	local total, room = failure.check(session.require_world():chunks_of(map.name, 0, 0))[2], 0

	---When each chunk was asked for, from the first that the engine may not have saved yet.
	local times, saved = {}, 0 ---@type number[], integer

	---The disk does not show yet what the engine has still to save.
	local function has_room()
		while times[saved + 1] and times[saved + 1] < core.get_us_time() - mapgen.seconds_until_saved() * 1e6 do
			times[saved + 1], saved = nil, saved + 1
		end
		return asked - saved < room
	end

	-- Each chunk asks for the next when it is done, so that the threads do not wait for a server step.
	local function ask_for_next()
		local pos = failure.check(session.require_world():chunks_of(map.name, asked, 1))[1][1]
		if pos and not failed and has_room() then
			asked, times[asked + 1] = asked + 1, core.get_us_time()
			emerge.area(pos, pos, function(ok)
				built, failed = built + 1, failed or not ok and pos or nil
				if session.world and not job.stopped_by then
					ask_for_next()
				end
			end)
		end
	end

	while built < total and not failed do
		room = failure.check(session.require_world():room_for_chunks(total - asked))
		for _ = asked - built + 1, CHUNKS_AT_ONCE do
			ask_for_next()
		end
		job.fraction = built / total
		job.wait()
	end
	if failed then
		emerge.raise_failure(failed)
	end
	failure.check(session.require_world():end_build())
	rewrite.retire_when_saved()
	return S("Built all of \"@1\": @2 chunks.", map.name, total)
end

---@param order imagemap.Order
---@return imagemap.Work
function build.work(order)
	return {
		label = S("Building"),
		run = function(job)
			return run(job, order.action.name or "")
		end,
		recover = function(job)
			rewrite.roll_back(job)
			return S("The rest of the map appears as players come near.")
		end,
	}
end

return build
