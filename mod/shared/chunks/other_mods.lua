-- Notices when another mod's on_generated is about to do more than look. Most never do, and reading the land to find
-- out would take as long as building a map. A hook sees even the functions that a mod has kept for itself.

---@class imagemap.other_mods
local other_mods = {}

-- A hook slows Lua down, and a callback that is this busy is probably generating.
local MOST_CALLS = 1000

---Besides those that get or find. Current engines give a hook only the name of what is called.
---@type table<string, true?>
local HARMLESS = { ["(for generator)"] = true }
for name in ("abs clock floor ipairs max min next pairs random select set_last_run_mod sethook type"):gmatch("%S+") do
	HARMLESS[name] = true
end

local is_watching = false

function other_mods.stop_watching()
	if is_watching then
		is_watching = false
		debug.sethook()
	end
end

---@param before_a_write fun() Called at most once.
function other_mods.watch(before_a_write)
	-- There is only one hook, and a profiler may have it.
	if debug.gethook() then
		return before_a_write()
	end
	local calls = 0
	is_watching = true
	debug.sethook(function()
		local call = debug.getinfo(2, "nS")
		local name = call.name or ""
		calls = calls + 1
		if calls > MOST_CALLS or call.what == "C" and not (HARMLESS[name] or name:find("^get_") or name:find("^find_")) then
			other_mods.stop_watching()
			before_a_write()
		end
	end, "c")
end

return other_mods
