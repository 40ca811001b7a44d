-- The eight calls to the core. interface.lua says what each carries. One that fails raises the core's message.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local msgpack = import("library/msgpack") ---@type imagemap.msgpack
local text = import("shared/text") ---@type imagemap.text

local S = core.get_translator("imagemap")

---@class imagemap.library: imagemap.Calls
---@field is_open boolean From when all mods have loaded until shutdown.
---@field problem string Why it is not.
---@field gate imagemap.Gate?
---@field has_missed_calls boolean? Whether land may have been generated while there was no helper.
local library = {
	is_open = false,
	problem = S("imagemap is not ready until all mods have loaded. Call it from core.after(0, ...)."),
}

---@type fun()[]
local on_restart = {}

-- Set from when the helper dies until a new one has the world open, and while that is being tried.
local is_lost, is_reopening = false, false

---A new helper knows only what is on disk, as after a crash. The callbacks run in the order in which they were given.
---@param callback fun()
function library.on_restart(callback)
	on_restart[#on_restart + 1] = callback
end

local function restart()
	is_reopening = true
	local ok, problem = failure.attempt(function()
		library.gate(nil)
		for _, callback in ipairs(on_restart) do
			callback()
		end
	end)
	is_lost, is_reopening = not ok, false
	library.has_missed_calls = not ok
	if not ok then
		failure.raise(problem)
	end
end

---@param request table
---@return any
local function send(request)
	local bytes = msgpack.encode(request)
	local answer = (is_reopening or not is_lost) and library.gate(bytes)
	if not answer and not is_reopening and not request.open then
		if not is_lost then
			is_lost = true
			text.log("warning", "The helper program has stopped, and is started again.")
		end
		restart()
		-- The job that this step was for has gone with the old helper.
		answer = not request.step and library.gate(bytes) or nil
		is_lost = not answer and not request.step
	end
	if not answer then
		failure.raise(S("imagemap's helper program has stopped. If that goes on, see the server's log."))
	end
	local decoded = msgpack.decode(answer --[[@as string]])
	return decoded.error and failure.raise(decoded.error) or decoded.value
end

function library.require_open()
	if not library.is_open then
		failure.raise(library.problem)
	end
end

function library.open(setup)
	local opened = send({ open = setup })
	library.is_open = true
	return opened
end

function library.close(game_time)
	local ok, problem = failure.attempt(send, { close = game_time })
	library.is_open, library.problem = false, S("The server is shutting down.")
	library.gate(nil)
	if not ok then
		failure.raise(problem)
	end
end

---@param call string
---@return fun(what: string, details: any): any
local function with_variants(call)
	return function(what, details)
		library.require_open()
		return send({ [call] = details == nil and what or { [what] = details } })
	end
end

library.order, library.step, library.chunk = with_variants("order"), with_variants("step"), with_variants("chunk")
library.query, library.preview = with_variants("query"), with_variants("preview")
library.record = with_variants("record")

return library
