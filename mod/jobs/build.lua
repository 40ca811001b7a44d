-- Has the engine generate all of a map now.

local import = ... ---@type imagemap.Import
local emerge = import("shared/emerge") ---@type imagemap.emerge
local library = import("library/calls") ---@type imagemap.library
local mapgen = import("shared/mapgen") ---@type imagemap.mapgen

---@class imagemap.build
local build = {}

-- Enough to keep every emerge thread busy, and few enough that players' own land is not kept waiting.
local CHUNKS_AT_ONCE = 8

---@param job imagemap.Job
---@param name string
---@param total integer Its chunks.
function build.generate(job, name, total)
	local asked, built, failed = 0, 0, nil ---@type integer, integer, imagemap.Pos?
	local room = 0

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
		local pos = library.query("chunk_of_map", { name = name, number = asked })
		if pos and not failed and has_room() then
			asked, times[asked + 1] = asked + 1, core.get_us_time()
			emerge.area(pos, pos, function(ok)
				built, failed = built + 1, failed or not ok and pos or nil
				if library.is_open and not job.is_stopping then
					ask_for_next()
				end
			end)
		end
	end

	while built < total and not failed do
		room = library.query("room_for_chunks", total - asked)
		for _ = asked - built + 1, CHUNKS_AT_ONCE do
			ask_for_next()
		end
		job.fraction = built / total
		job.wait()
	end
	if failed then
		emerge.raise_failure(failed)
	end
end

return build
