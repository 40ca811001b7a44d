-- The chat command.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local form = import("commands/form") ---@type imagemap.form
local library = import("library/calls") ---@type imagemap.library
local rights = import("shared/class/rights") ---@type imagemap.rights
local subcommands = import("commands/subcommands") ---@type imagemap.subcommands

local S = core.get_translator("imagemap")

local NAMES = {
	"load", "fetch", "extend", "watch", "unwatch", "hint", "undo", "redo", "remove", "history", "restore", "forget",
	"cancel", "list", "info", "goto", "where", "map", "build", "pack", "status", "help",
	"lock", "unlock", "reset", "mark", "marks", "unmark",
}
local FOR_EVERYONE = { where = true, map = true, marks = true, list = true, help = true }

---@param caller string
---@param line string
---@return string?
local function run(caller, line)
	if not library.is_open and line:lower() == "help" then
		return library.problem .. "\n" .. subcommands.help(caller, "")
	end
	library.require_open()
	if line == "" and core.get_player_by_name(caller) and rights.is_privileged(caller) then
		return form.open(caller)
	end
	local name, rest = unpack(library.query("subcommand", { line = line == "" and "help" or line, known = NAMES }))
	if not (FOR_EVERYONE[name] or name == "goto" and rights.may_travel(caller)) then
		rights.require_privilege(caller)
	end
	return subcommands[name](caller, rest)
end

core.register_chatcommand("imagemap", {
	params = "[load <file> [options] | watch <file> [options] | unwatch | fetch <place> [options] | undo | redo "
		.. "| extend <name> <direction> km=<depth> "
		.. "| hint <kind> | remove <name> | history | restore <step> | forget <step> | cancel | list | info [<name>] "
		.. "| goto <name or lat,lon> | where | map | build <name> | pack <name> | status | help "
		.. "| lock | unlock | reset [<name>] | mark <text> | marks | unmark <number>]",
	description = S("Turn a picture or a real place into land"),
	func = function(caller, line)
		return failure.attempt(run, caller, (line or ""):trim())
	end,
})
