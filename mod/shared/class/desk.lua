-- What the mod and all the packs of a world share: the lock, the marks, and whether the world is for a lesson.

local import = ... ---@type imagemap.Import
local failure = import("shared/failure") ---@type imagemap.failure
local session = import("session") ---@type imagemap.session
local text = import("shared/text") ---@type imagemap.text

local S = core.get_translator("imagemap")

---What outlasts a restart.
---@class imagemap.Notes
---@field is_locked boolean? Not set until someone has said.
---@field marks imagemap.Mark[] Those that players have made.
---@field removed table<string, true?> The keys of the maps' own marks that have been removed.

---A pack of a later release may share the world, so this can only gain what may be left out.
---@class imagemap.desk
---@field keeper string The mod or pack that has loaded first, and acts for all.
---@field sessions {maps: imagemap.Map[]}[]
---@field notes imagemap.Notes
---@field change fun(changes: table) Nothing changes unless it can be stored.
---@field is_lesson boolean?
---@field is_lock_aside boolean?
---@field lock_check function? The lock's own `core.is_protected`.
---@field check_before_lock function?

local SHARED_AS = "imagemap_desk_1"
local FOLDER = core.get_worldpath() .. "/imagemap_store"
local PATH = FOLDER .. "/class.json"

---@return imagemap.Notes
local function read()
	local file, notes = io.open(PATH, "rb"), {}
	if file then
		local json = file:read("*a")
		file:close()
		notes = core.parse_json(json)
		if type(notes) ~= "table" then
			core.safe_file_write(PATH .. ".bak", json)
			text.log("error", PATH .. " is damaged, and is kept as class.json.bak. The maps are locked, to be safe.")
			notes = { is_locked = true }
		end
	end
	return { is_locked = notes.is_locked, marks = notes.marks or {}, removed = notes.removed or {} }
end

---@type imagemap.desk
local desk

---@param changes table
local function change(changes)
	local notes = table.copy(desk.notes)
	for key, value in pairs(changes) do
		notes[key] = value
	end
	if not (core.mkdir(FOLDER) and core.safe_file_write(PATH, assert(core.write_json(notes)))) then
		failure.raise(S("@1 cannot be written. Check that the disk has room.", PATH))
	end
	desk.notes = notes
end

desk = rawget(core, SHARED_AS)
	or { keeper = core.get_current_modname(), sessions = {}, notes = read(), change = change }
rawset(core, SHARED_AS, desk)
table.insert(desk.sessions, session)

return desk
