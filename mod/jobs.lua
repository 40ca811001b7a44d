-- Runs long work a little at each server step, one job at a time.

local import = ... ---@type imagemap.Import
local failure = import("failure") ---@type imagemap.failure
local progress_bar = import("progress_bar") ---@type imagemap.progress_bar
local text = import("text") ---@type imagemap.text

local S = core.get_translator("imagemap")

---@class imagemap.jobs
---@field last_error string?
local jobs = {}

local MICROSECONDS_A_STEP = 37000
-- A piece of work cannot be cut short, and slow ones come together, as where hills shade a valley. So a step keeps
-- back the time of the slowest recent piece, which counts for a little less at each step.
local LEAST_RESERVE, MOST_RESERVE, RESERVE_KEPT = 7000, 20000, 0.93
local MICROSECONDS_BEFORE_BAR = 400000

---What a job's work is given.
---@class imagemap.Job
---@field caller string? A name, which need not be online.
---@field label string What is being done, for people.
---@field fraction number
---@field wait fun() Lets the server run until its next step. A job that is cancelled never gets on from there.
---@field breathe fun(before: fun()?): boolean Waits if this step's time is used up, and says whether it did.
---@field is_final boolean? Set once there is nothing left to cancel.
---@field question string? Set if it has ended unfinished, to ask this first.
---@field stopped_by string? The failure or the cancellation.

---@class imagemap.Work
---@field label string
---@field run fun(job: imagemap.Job): string Returns the message for success.
---@field recover fun(job: imagemap.Job): string Runs if the job is stopped, and says how it leaves the world.

---@alias imagemap.JobCallback fun(ok: boolean, message: string, question: string?)

---@class imagemap.RunningJob
---@field job imagemap.Job
---@field work imagemap.Work
---@field thread thread
---@field started number
---@field callback imagemap.JobCallback?

---@type imagemap.RunningJob?
local running

local deadline, piece_started, reserve = 0, 0, LEAST_RESERVE

---@param before fun()?
---@return boolean
local function breathe(before)
	local now = core.get_us_time()
	reserve, piece_started = math.min(math.max(reserve, now - piece_started), MOST_RESERVE), now
	if now + reserve <= deadline then
		return false
	elseif before then
		before()
	end
	coroutine.yield()
	return true
end

---What the running job is doing, or nil if there is none.
---@return string?
function jobs.activity()
	return running and ("%s: %d%%"):format(running.job.label, math.floor(running.job.fraction * 100))
end

function jobs.require_idle()
	if running then
		failure.raise(S("Another job is running (@1). Wait for it, or use /imagemap cancel.", jobs.activity()))
	end
end

---@param caller string?
---@param work imagemap.Work
---@param callback imagemap.JobCallback?
function jobs.start(caller, work, callback)
	jobs.require_idle()
	running = {
		job = { caller = caller, label = work.label, fraction = 0, wait = coroutine.yield, breathe = breathe },
		work = work,
		thread = coroutine.create(work.run),
		started = core.get_us_time(),
		callback = callback,
	}
	jobs.last_error, reserve = nil, LEAST_RESERVE
end

---@param current imagemap.RunningJob
---@param reason string
local function stop(current, reason)
	current.job.stopped_by, current.job.label, current.job.fraction = reason, S("Rolling back"), 0
	current.thread = coroutine.create(current.work.recover)
end

---@param name string
function jobs.cancel(name)
	local current = failure.check(running, S("Nothing is being done. /imagemap undo takes back the last change."))
	---@cast current imagemap.RunningJob
	if current.job.stopped_by or current.job.is_final then
		failure.raise(S("It is too late to cancel (@1). Wait for the job to end.", jobs.activity()))
	end
	stop(current, S("Cancelled by @1.", name))
end

---@param ended imagemap.RunningJob
---@param ok boolean
---@param message string
local function finish(ended, ok, message)
	local caller = ended.job.caller
	running, jobs.last_error = nil, not ok and message or nil
	text.log(ok and "action" or "warning", (caller and "For " .. caller .. ": " or "") .. message)
	if caller then
		progress_bar.hide(caller)
		core.chat_send_player(caller, message)
	end
	if ended.callback then
		local returned, raised = pcall(ended.callback, ok, message, ended.job.question)
		if not returned then
			text.log("error", "The callback of imagemap.load failed: " .. tostring(raised))
		end
	end
end

core.register_globalstep(failure.logged(function()
	local current = running
	if not current then
		return
	end
	local job = current.job
	piece_started, reserve = core.get_us_time(), math.max(reserve * RESERVE_KEPT, LEAST_RESERVE)
	deadline = piece_started + MICROSECONDS_A_STEP
	local ok, result = coroutine.resume(current.thread, job)
	if not ok and job.stopped_by then
		finish(current, false, table.concat({
			job.stopped_by,
			S("The job could not be rolled back: @1", failure.explain(result, current.thread)),
			S("Nothing is lost. The next job, or the next start of the server, takes it up again."),
		}, "\n"))
	elseif not ok then
		stop(current, failure.explain(result, current.thread))
	elseif coroutine.status(current.thread) == "dead" then
		finish(current, not job.stopped_by, job.stopped_by and job.stopped_by .. "\n" .. result or result)
	elseif job.caller and core.get_us_time() > current.started + MICROSECONDS_BEFORE_BAR then
		progress_bar.show(job.caller, jobs.activity() or "", job.fraction)
	end
end))

return jobs
