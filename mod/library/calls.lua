-- The eight calls to the core. interface.lua says what each carries. One that fails raises the core's message.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local msgpack = import("library/msgpack") ---@type imagemap.msgpack

local S = core.get_translator("imagemap")

---@class imagemap.library: imagemap.Calls
---@field is_open boolean From when all mods have loaded until shutdown.
---@field problem string Why it is not.
---@field gate imagemap.Gate?
local library = {
	is_open = false,
	problem = S("imagemap is not ready until all mods have loaded. Call it from core.after(0, ...)."),
}

---@param request table
---@return any
local function send(request)
	local answer = msgpack.decode(library.gate(msgpack.encode(request)))
	return answer.error and failure.raise(answer.error) or answer.value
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
	library.is_open, library.problem = false, S("The server is shutting down.")
	send({ close = game_time })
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
