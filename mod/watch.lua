-- Repaints a watched map whenever the library finds that its files have changed it.

local import = ... ---@type imagemap.Import
local access = import("access") ---@type imagemap.access
local change = import("change") ---@type imagemap.change
local failure = import("failure") ---@type imagemap.failure
local jobs = import("jobs") ---@type imagemap.jobs
local session = import("session") ---@type imagemap.session
local text = import("text") ---@type imagemap.text

local S = core.get_translator("imagemap")

---@class imagemap.watch
local watch = {}

---Who asked for it, and the map's name.
---@type {caller: string, map: string}?
local current

---@param caller string
---@param message string
local function complain(caller, message)
	jobs.last_error = message
	text.log("warning", "For " .. caller .. ": " .. message)
	core.chat_send_player(caller, message)
end

---Once the job that loads a watched map has ended.
---@param caller string
---@param is_loaded boolean
function watch.begin(caller, is_loaded)
	local world = session.require_world()
	local map = is_loaded and failure.check(world:watched())
	current = map and { caller = caller, map = map } or nil
	if current then
		core.chat_send_player(caller, S("Save the picture in @1, and the land follows. /imagemap unwatch ends that.",
			failure.check(world:picture_folder())))
	else
		failure.check(world:unwatch())
		core.chat_send_player(caller, S("Nothing is being watched. Give /imagemap watch again when that is mended."))
	end
end

---@return string?
function watch.activity()
	return current and S("Watching \"@1\".", current.map)
end

---Returns what to say, if there was a watch.
---@return string?
function watch.stop()
	local ended = current
	current = nil
	failure.check(session.require_world():unwatch())
	return ended and S("No longer watching \"@1\".", ended.map)
end

---The library ends the watch by itself when it accepts another order.
function watch.give_way()
	if current then
		core.chat_send_player(current.caller, S("No longer watching \"@1\".", current.map))
		current = nil
	end
end

core.register_globalstep(failure.logged(function()
	local world = session.world
	if not (world and current) or jobs.activity() then
		return
	end
	local caller, saving, problem = current.caller, world:poll_watch()
	local order = saving and saving.order
	if problem then
		complain(caller, problem)
	elseif saving and not order then
		jobs.last_error = nil
		core.chat_send_player(caller, table.concat({ S("\"@1\" is as it was.", current.map), unpack(saving.notes) }, "\n"))
	elseif order and access.is_privileged(caller) and (not order.manner.force or access.caller(caller).may_force) then
		jobs.start(caller, change.work(order, true))
	elseif order then
		failure.check(world:drop_order())
		complain(caller, S("The map was not repainted, because you no longer have the privilege for it.")
			.. "\n" .. watch.stop())
	end
end))

return watch
