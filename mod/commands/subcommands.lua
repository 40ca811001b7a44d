-- What each subcommand does. The caller's privilege has been checked.

local import = ... ---@type imagemap.Import
local access = import("protection/access") ---@type imagemap.access
local class_commands = import("shared/class/class_commands") ---@type imagemap.class_commands
local finding = import("commands/finding") ---@type imagemap.finding
local help = import("commands/help") ---@type imagemap.help
local library = import("library/calls") ---@type imagemap.library
local orders = import("jobs/orders") ---@type imagemap.orders
local report = import("jobs/report") ---@type imagemap.report
local rights = import("shared/class/rights") ---@type imagemap.rights
local session = import("session") ---@type imagemap.session
local status = import("jobs/status") ---@type imagemap.status

local S = core.get_translator("imagemap")

---Each returns its reply, or raises a failure.
---@alias imagemap.subcommands table<string, fun(caller: string, rest: string): string>

---@type imagemap.subcommands
local subcommands = {}

---@param describe fun(map: imagemap.Map): string
---@return string
local function every_map(describe)
	local lines = {}
	for place, map in ipairs(session.maps) do
		lines[place] = describe(map)
	end
	return #lines > 0 and table.concat(lines, "\n") or S("This world has no maps yet. Try: /imagemap load map.png")
end

for verb, reply in pairs({
	load = S("Loading the map..."),
	watch = S("Loading the map..."),
	fetch = S("Fetching the place..."),
	extend = S("Extending the map..."),
	hint = S("Reading the drawing again..."),
	undo = S("Undoing..."),
	redo = S("Redoing..."),
	remove = S("Removing the map..."),
	restore = S("Restoring..."),
	forget = S("Forgetting..."),
	pack = S("Packing the map..."),
	build = S("Building the map..."),
	reset = S("Looking at the map..."),
}) do
	subcommands[verb] = function(caller, rest)
		local step = orders.give("line", { verb = verb, line = rest, caller = access.caller(caller) }).to_forget
		return step and report.step(step) .. "\n" .. S("Nothing has been forgotten yet. To lose this step for good, type: @1",
			("/imagemap forget %d confirm=true"):format(step.number)) or reply
	end
end

for verb, command in pairs(class_commands) do
	subcommands[verb] = command
end

function subcommands.unwatch()
	return orders.give("unwatch").reply --[[@as string]]
end

function subcommands.cancel(caller)
	return orders.give("cancel", caller).reply --[[@as string]]
end

function subcommands.list()
	return every_map(report.line)
end

function subcommands.info(_, rest)
	return (rest == "" and every_map(report.details) or report.details(library.query("map_named", rest)))
		.. "\n" .. report.history(library.query("history"))
end

function subcommands.history()
	local lines = {}
	for place, step in ipairs(library.query("history").steps) do
		lines[place] = report.step(step)
	end
	return lines[1] and table.concat(lines, "\n") or S("The history has no steps.")
end

subcommands["goto"], subcommands.where, subcommands.map = finding.go_to, finding.where, finding.map
subcommands.status = status.describe

function subcommands.help(caller)
	if not rights.is_privileged(caller) then
		return help.for_guests(caller)
	end
	return help.in_full(session.picture_folder)
end

return subcommands
