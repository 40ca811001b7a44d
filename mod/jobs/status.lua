-- What is going on, as the core has last said.

local import = ... ---@type imagemap.Import
local progress_bar = import("shared/players/progress_bar") ---@type imagemap.progress_bar
local text = import("shared/text") ---@type imagemap.text

local S = core.get_translator("imagemap")

---What a task is given.
---@class imagemap.Job
---@field caller string? A name, which need not be online.
---@field label string What is being done, for people.
---@field fraction number
---@field wait fun() Lets the server run until its next step. A job that is cancelled never gets on from there.
---@field breathe fun(): boolean Waits if this step's time is used up, and says whether it did.
---@field is_stopping boolean?
---@field committed imagemap.Summary? Set once its change is on disk.
---@field is_lost boolean? Set if its order has gone with a helper that died.

---@class imagemap.status
---@field job imagemap.Job?
---@field watching imagemap.Watching?
---@field last_error string?
local status = {}

---What the running job is doing, or nil if there is none.
---@return string?
function status.activity()
	return status.job and progress_bar.caption(status.job.label, status.job.fraction)
end

---@return string
function status.describe()
	local lines = { status.activity() or status.last_error and S("The last job failed: @1", status.last_error) or nil }
	lines[#lines + 1] = status.watching and S("Watching \"@1\".", status.watching.map)
	return #lines > 0 and table.concat(lines, "\n") or S("Nothing is being done.")
end

---@param events imagemap.Events
function status.take(events)
	local notice = events.notice
	status.watching = events.watching
	if not notice then
		return
	end
	local message = table.concat(notice.lines, "\n")
	if notice.tone == "failure" then
		status.last_error = message
		text.log("warning", (notice.to and "For " .. notice.to .. ": " or "") .. message)
	elseif notice.tone == "recovery" then
		status.last_error = nil
	end
	if notice.to then
		core.chat_send_player(notice.to, message)
	end
end

return status
