-- Does the tasks that the core gives for a job, for a part of each server step.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local library = import("library/calls") ---@type imagemap.library
local pace = import("shared/players/pace") ---@type imagemap.pace
local progress_bar = import("shared/players/progress_bar") ---@type imagemap.progress_bar
local report = import("jobs/report") ---@type imagemap.report
local session = import("session") ---@type imagemap.session
local status = import("jobs/status") ---@type imagemap.status
local tasks = import("jobs/tasks") ---@type imagemap.tasks
local text = import("shared/text") ---@type imagemap.text

local S = core.get_translator("imagemap")

---@class imagemap.runner
local runner = {}

-- A piece of work cannot be cut short, and slow ones come together, as where hills shade a valley. So a step keeps
-- back the time of the slowest recent piece, which counts for a little less at each step.
local LEAST_RESERVE, MOST_RESERVE, RESERVE_KEPT = 7000, 20000, 0.93
local MICROSECONDS_BEFORE_BAR = 400000
-- A job that the helper dies of must come to an end.
local MOST_RESTARTS = 5

---@alias imagemap.JobCallback fun(ok: boolean, message: string, question: string?)

---@type {thread: thread?, started: number, worked: number, restarts: integer, callback: imagemap.JobCallback?}
local running

local deadline, piece_started, reserve = 0, 0, LEAST_RESERVE

-- In this server step.
local has_written = false

---@return boolean
local function breathe()
	local now = core.get_us_time()
	reserve, piece_started = math.min(math.max(reserve, now - piece_started), MOST_RESERVE), now
	if now + reserve <= deadline then
		return false
	end
	coroutine.yield()
	return true
end

---Whatever task was under way is given up.
---@param job imagemap.Job
---@param answer string? Nothing for "done".
---@param details any
local function go_on(job, answer, details)
	running.thread = coroutine.create(function()
		while true do
			-- A restart of the helper may have replaced this thread in the middle of a task.
			while running.thread ~= coroutine.running() do
				coroutine.yield()
			end
			local step = library.step(answer or "done", details)
			job.label, job.fraction = step.label, step.fraction
			if step.events then
				return step
			end
			if step.may_pause then
				breathe()
			end
			has_written = has_written or step.task.kind == "write" or step.task.kind == "end_rewrite"
			job.committed = step.task.committed and step.task.committed[1] or job.committed
			answer, details = tasks[step.task.kind](job, step.task)
		end
	end)
end

---@param events imagemap.Events
---@param callback imagemap.JobCallback? For the job, if one has started.
function runner.follow(events, callback)
	local started, job = events.started, status.job
	if started then
		job = { caller = started.caller, label = started.label, fraction = 0, wait = coroutine.yield, breathe = breathe }
		running = { started = core.get_us_time(), worked = 0, restarts = 0, callback = callback }
		status.job, status.last_error, reserve = job, nil, LEAST_RESERVE
		go_on(job)
	elseif job and events.is_stopping then
		job.is_stopping = true
		go_on(job)
	end
	status.take(events)
end

---@param job imagemap.Job
---@param outcome table An imagemap.Outcome.
---@param events imagemap.Events?
local function finish(job, outcome, events)
	local callback = running.callback
	-- After a restart of the helper, the core knows only that it has finished some job.
	if job.is_lost then
		local reason = { host = S("imagemap's helper program stopped before the job was done.") }
		outcome = { kind = "stopped", reason = reason, aftermath = S("Nothing is lost. See /imagemap list, and try again.") }
	elseif job.committed and outcome.kind == "done" then
		outcome = { kind = "changed", summary = job.committed }
	end
	local ok, message = outcome.reason == nil, select(2, failure.attempt(report.outcome, outcome))
	status.job, status.last_error = nil, not ok and message or nil
	text.log(ok and "action" or "warning", (job.caller and "For " .. job.caller .. ": " or "") .. message)
	if job.caller then
		progress_bar.hide(job.caller)
		core.chat_send_player(job.caller, message)
	end
	if events then
		status.take(events)
	end
	if callback then
		local returned, raised = pcall(callback, ok, message, outcome.kind == "question" and report.question(outcome) or nil)
		if not returned then
			text.log("error", "The callback of imagemap.load failed: " .. tostring(raised))
		end
	end
end

local function resume_if_idle()
	if library.is_open and not status.job then
		runner.follow(library.order("resume"))
	end
end

library.on_restart(function()
	local job, watching = status.job, status.watching
	if watching then
		status.watching = nil
		core.chat_send_player(watching.caller, S("No longer watching \"@1\".", watching.map))
	end
	if not job then
		core.after(0, failure.logged(resume_if_idle))
		return
	end
	running.restarts = running.restarts + 1
	local may_resume = running.restarts <= MOST_RESTARTS
	local started = may_resume and library.order("resume").started
	local goes_on = started and started.has_order or may_resume and job.committed and not job.is_stopping
	job.is_lost = job.is_lost or not goes_on
	if started then
		go_on(job)
	else
		running.thread = coroutine.create(function()
			return { task = { outcome = { kind = "done" } } }
		end)
	end
end)

core.register_globalstep(failure.logged(function()
	local job = status.job
	if not (job and library.is_open) then
		return
	end
	local step_started = core.get_us_time()
	piece_started, reserve = step_started, math.max(reserve * RESERVE_KEPT, LEAST_RESERVE)
	deadline = step_started + pace.share_of_step(job.caller, running.worked)
	local thread = running.thread --[[@as thread]]
	local ok, result = coroutine.resume(thread)
	if has_written then
		has_written = false
		-- The engine may save once this step is over, so by then the old land must be on disk.
		local is_safe, problem = pcall(library.record, "step_end", core.get_gametime())
		if ok and not is_safe and coroutine.status(thread) ~= "dead" then
			ok, result = false, problem
		end
	end
	running.worked = running.worked + core.get_us_time() - step_started
	if not ok and not failure.attempt(session.finished_revision) then
		-- There is no helper to roll it back.
		job.is_lost = true
		finish(job, {})
	elseif thread ~= running.thread then
		return
	elseif not ok then
		job.is_stopping = true
		go_on(job, "failed", failure.explain(result, thread))
	elseif coroutine.status(thread) == "dead" then
		finish(job, result.task.outcome, result.events)
	elseif job.caller and core.get_us_time() > running.started + MICROSECONDS_BEFORE_BAR then
		progress_bar.show(job.caller, job.label, job.fraction)
	end
end))

return runner
