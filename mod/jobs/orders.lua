-- Hands orders to the core: new ones, the one that the server was stopped in, and a watched map's repaints.

local import = ... ---@type imagemap.Import
local access = import("protection/access") ---@type imagemap.access
local failure = import("shared/failure") ---@type imagemap.failure
local library = import("library/calls") ---@type imagemap.library
local rights = import("shared/class/rights") ---@type imagemap.rights
local runner = import("jobs/runner") ---@type imagemap.runner
local session = import("session") ---@type imagemap.session
local status = import("jobs/status") ---@type imagemap.status

---@class imagemap.orders
local orders = {}

---Raises whatever the core refuses at once.
---@param kind imagemap.OrderKind
---@param details any
---@param callback imagemap.JobCallback?
---@return imagemap.Events
function orders.give(kind, details, callback)
	local events = library.order(kind, details)
	runner.follow(events, callback)
	return events
end

session.on_open(function()
	orders.give("resume")
end)

core.register_globalstep(failure.logged(function()
	local caller = library.is_open and not status.job and status.watching and status.watching.caller
	if caller then
		orders.give("poll_watch", { may_load = rights.is_privileged(caller), may_force = access.may_force(caller) })
	end
end))

return orders
