-- The chat command.

local import = ... ---@type imagemap.Import
local access = import("access") ---@type imagemap.access
local failure = import("failure") ---@type imagemap.failure
local form = import("form") ---@type imagemap.form
local session = import("session") ---@type imagemap.session
local subcommands = import("subcommands") ---@type imagemap.subcommands

local S = core.get_translator("imagemap")

local NAMES = {
	"load", "fetch", "watch", "unwatch", "undo", "redo", "remove", "cancel",
	"list", "info", "goto", "where", "build", "pack", "status", "help",
}
local FOR_EVERYONE = { where = true, list = true, help = true }

---@param caller string
---@param line string
---@return string?
local function run(caller, line)
	if not session.world and line:lower() == "help" then
		return session.problem .. "\n" .. subcommands.help(caller, "")
	end
	session.require_world()
	if line == "" and core.get_player_by_name(caller) and access.is_privileged(caller) then
		return form.open(caller)
	end
	local name, rest = session.library.subcommand(line == "" and "help" or line, NAMES)
	if not FOR_EVERYONE[failure.check(name, rest)] then
		access.require_privilege(caller)
	end
	return subcommands[name](caller, rest)
end

core.register_chatcommand("imagemap", {
	params = "[load <file> [options] | watch <file> [options] | unwatch | fetch <lat,lon> [options] | undo | redo "
		.. "| remove <name> | cancel | list | info [<name>] | goto <name or lat,lon> | where | build <name> "
		.. "| pack <name> | status | help]",
	description = S("Turn a picture or a real place into land"),
	func = function(caller, line)
		return failure.attempt(run, caller, (line or ""):trim())
	end,
})
