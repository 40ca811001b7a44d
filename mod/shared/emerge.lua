-- Has the engine load or generate land.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure

local S = core.get_translator("imagemap")

---@class imagemap.emerge
local emerge = {}

-- The engine cancels a request while another thread is generating that chunk.
local RETRY_SECONDS = 0.05
local MOST_TRIES = 600

---@param min imagemap.Pos
---@param max imagemap.Pos
---@param done fun(ok: boolean)
---@param tries integer
local function request(min, max, done, tries)
	local cancelled, errored = false, false
	core.emerge_area(min, max, function(_, action, remaining)
		cancelled = cancelled or action == core.EMERGE_CANCELLED
		errored = errored or action == core.EMERGE_ERRORED
		if remaining > 0 then
			return
		end
		if cancelled and not errored and tries < MOST_TRIES then
			core.after(RETRY_SECONDS, request, min, max, done, tries + 1)
		else
			failure.logged(done)(not cancelled and not errored)
		end
	end)
end

---Calls `done` once, possibly on an emerge thread.
---@param min imagemap.Pos
---@param max imagemap.Pos
---@param done fun(ok: boolean)
function emerge.area(min, max, done)
	request(min, max, done, 1)
end

---Of the calls that read mapblocks from disk, only this one does not create them where there are none.
---@param min imagemap.Pos
---@param max imagemap.Pos
function emerge.load_existing(min, max)
	core.find_nodes_with_meta(min, max)
end

---@param pos imagemap.Pos
function emerge.raise_failure(pos)
	failure.raise(S("The engine could not load or generate the land at @1. See the server's log, and then try again.",
		core.pos_to_string(pos)))
end

---For a job: waits until the land is there.
---@param job imagemap.Job
---@param min imagemap.Pos
---@param max imagemap.Pos
function emerge.await(job, min, max)
	local outcome ---@type boolean?
	emerge.area(min, max, function(ok)
		outcome = ok
	end)
	while outcome == nil do
		job.wait()
	end
	if not outcome then
		emerge.raise_failure(min)
	end
end

return emerge
