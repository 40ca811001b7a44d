-- Runs long work a little at each server step, one job at a time.

local import = ... ---@type imagemap.Import
local failure = import("failure") ---@type imagemap.failure
local progress_bar = import("progress_bar") ---@type imagemap.progress_bar

---@class imagemap.jobs
---@field last_error string?
local jobs = {}

local MICROSECONDS_A_STEP = 25000
local MICROSECONDS_BEFORE_BAR = 400000

---What a job's work is given.
---@class imagemap.Job
---@field caller string? A name, which need not be online.
---@field label string What is being done, for people.
---@field fraction number
---@field wait fun() Lets the server run until its next step.
---@field breathe fun() Waits if this step's time is used up.

---@class imagemap.RunningJob
---@field job imagemap.Job
---@field thread thread
---@field started number
---@field callback fun(ok: boolean, message: string)?

---@type imagemap.RunningJob?
local running

local deadline = 0

local function breathe()
	if core.get_us_time() > deadline then
		coroutine.yield()
	end
end

---What the running job is doing, or nil if there is none.
---@return string?
function jobs.activity()
	return running and ("%s: %d%%"):format(running.job.label, math.floor(running.job.fraction * 100))
end

function jobs.require_idle()
	if running then
		failure.raise("Another job is running (" .. jobs.activity() .. "). Try again when it is done.")
	end
end

---@param caller string?
---@param label string
---@param work fun(job: imagemap.Job): string Returns the message for success.
---@param callback fun(ok: boolean, message: string)?
function jobs.start(caller, label, work, callback)
	jobs.require_idle()
	local job = { caller = caller, label = label, fraction = 0, wait = coroutine.yield, breathe = breathe }
	running = { job = job, thread = coroutine.create(work), started = core.get_us_time(), callback = callback }
	jobs.last_error = nil
end

---@param ended imagemap.RunningJob
---@param ok boolean
---@param message string
local function finish(ended, ok, message)
	local caller = ended.job.caller
	running, jobs.last_error = nil, not ok and message or nil
	core.log(ok and "action" or "warning", "[imagemap] " .. (caller and "For " .. caller .. ": " or "") .. message)
	if caller then
		progress_bar.hide(caller)
		core.chat_send_player(caller, message)
	end
	if ended.callback then
		local returned, raised = pcall(ended.callback, ok, message)
		if not returned then
			core.log("error", "[imagemap] The callback of imagemap.load failed: " .. tostring(raised))
		end
	end
end

core.register_globalstep(failure.logged(function()
	local current = running
	if not current then
		return
	end
	deadline = core.get_us_time() + MICROSECONDS_A_STEP
	local ok, result = coroutine.resume(current.thread, current.job)
	if not ok then
		finish(current, false, failure.explain(result, current.thread))
	elseif coroutine.status(current.thread) == "dead" then
		finish(current, true, result)
	elseif current.job.caller and core.get_us_time() > current.started + MICROSECONDS_BEFORE_BAR then
		progress_bar.show(current.job.caller, jobs.activity() or "", current.job.fraction)
	end
end))

return jobs
