-- Failures are raised as errors, and caught at every place where the engine calls the mod.

local import = ... ---@type imagemap.Import
local text = import("shared/text") ---@type imagemap.text

local S = core.get_translator("imagemap")

---@class imagemap.failure
local failure = {}

---Ends the job or command with a message for the user.
---@param message string
function failure.raise(message)
	error({ imagemap_message = message }, 0)
end

---Passes on a value, or raises the message if there is none.
---@generic T
---@param value T
---@param message string?
---@return T
function failure.check(value, message)
	if value == nil and message then
		failure.raise(message)
	end
	return value
end

---The message for whatever was raised. A bug is also logged, with its traceback.
---@param raised any
---@param thread thread?
---@return string
function failure.explain(raised, thread)
	if type(raised) == "table" and raised.imagemap_message then
		return raised.imagemap_message
	end
	local cause = tostring(raised)
	text.log("error", thread and debug.traceback(thread, cause) or debug.traceback(cause))
	return S("imagemap ran into a bug (@1). Please report it, with the server's log.", cause)
end

---Calls `work`, and turns a failure into `false, message`.
---@param work function
---@return boolean ok
---@return any result
function failure.attempt(work, ...)
	local arguments, count = { ... }, select("#", ...)
	return xpcall(function()
		return work(unpack(arguments, 1, count))
	end, failure.explain)
end

---Makes a callback for the engine that logs a failure, where an error would stop the server.
---@param work function
---@return fun(...): any
function failure.logged(work)
	return function(...)
		local ok, result = failure.attempt(work, ...)
		if ok then
			return result
		end
		text.log("error", result)
	end
end

return failure
