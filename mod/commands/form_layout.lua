-- Draws the form. Its labels are short, because in a small window the form shrinks and its letters do not.

local import = ... ---@type imagemap.Import
local choices = import("commands/form_choices") ---@type imagemap.form_choices
local report = import("jobs/report") ---@type imagemap.report
local session = import("session") ---@type imagemap.session

local S = core.get_translator("imagemap")
local escape = core.formspec_escape

---@class imagemap.form_layout
local layout = {}

local PICTURE = { x = 6.3, y = 0.4, side = 7 }
local MARK = 0.45

local NUMBER_LABELS = { size = S("Size"), height = S("Height"), scale = S("Scale"), vscale = S("Vertical") }

---@param labels string[]
---@param selected integer
---@param height number
---@return string
local function list(labels, selected, height)
	local items = {}
	for place, label in ipairs(labels) do
		-- A list takes a # at the start for a colour.
		items[place] = escape((label:gsub("^#", "##")))
	end
	return ("set_focus[list]textlist[0.4,0.4;5.6,%g;list;%s;%d;false]")
		:format(height, table.concat(items, ","), selected)
end

---@param png string?
---@param width number
---@param length number
---@param mark {x: number, y: number}? As shares of the picture.
---@return string
local function picture(png, width, length, mark)
	local frame = ("box[%g,%g;%g,%g;#00000070]"):format(PICTURE.x, PICTURE.y, PICTURE.side, PICTURE.side)
	if not png then
		return frame
	end
	local unit = PICTURE.side / math.max(width, length)
	local across, down = math.max(width * unit, 0.05), math.max(length * unit, 0.05)
	local x, y = PICTURE.x + (PICTURE.side - across) / 2, PICTURE.y + (PICTURE.side - down) / 2
	local texture = escape("[png:" .. core.encode_base64(png))
	return frame .. ("image[%.3f,%.3f;%.3f,%.3f;%s]"):format(x, y, across, down, texture)
		.. (mark and ("image[%.3f,%.3f;%g,%g;imagemap_here.png]")
			:format(x + mark.x * across - MARK / 2, y + mark.y * down - MARK / 2, MARK, MARK) or "")
end

---@param own imagemap.Choices
---@return string
local function options(own)
	local labels, parts = {}, {}
	for place, entry in ipairs(own.entries) do
		labels[place] = escape(entry.label)
	end
	if own.entry then
		parts[1] = ("label[13.6,0.7;%s]dropdown[13.6,1.1;5.2,1;entry;%s;%d;true]")
			:format(escape(own.is_place and S("Land cover") or S("Read it as")), table.concat(labels, ","), own.entry)
	end
	for place, key in ipairs(choices.number_keys(own)) do
		parts[#parts + 1] = ("field[%g,3.1;2.5,1;%s;%s;%s]field_close_on_enter[%s;false]")
			:format(10.9 + 2.7 * place, key, escape(NUMBER_LABELS[key]), escape(own.numbers[key] or ""), key)
	end
	local boxes = { { "here", S("Where I stand") } }
	if not own.is_place then
		boxes[2], boxes[3] = { "decorate", S("Trees, flowers") }, { "watch", S("Live repaint") }
	end
	for place, box in ipairs(boxes) do
		parts[#parts + 1] = ("checkbox[13.6,%g;%s;%s;%s]")
			:format(4 + 0.85 * place, box[1], escape(box[2]), tostring(own[box[1]] == true))
	end
	return table.concat(parts) .. ("button[13.6,7.4;5.2,1;preview;%s]"):format(escape(S("Preview")))
end

---@param lines string[]
---@param buttons [string, string][]
---@return string
local function foot(lines, buttons)
	local parts = { ("textarea[0.4,8.7;18.4,2.3;;;%s]"):format(escape(table.concat(lines, "\n"))) }
	for place, button in ipairs(buttons) do
		parts[place + 1] = ("button[%g,11.2;4.3,1;%s;%s]"):format(4.7 * place - 4.3, button[1], escape(button[2]))
	end
	return table.concat(parts) .. ("button_exit[14.5,11.2;4.3,1;close;%s]"):format(escape(S("Close")))
end

---@param state imagemap.FormState
---@return string
local function place_fields(state)
	return ("field[0.4,6.2;5.6,1;place;%s;%s]field_close_on_enter[place;false]")
		:format(escape(S("Or a place: lat, lon")), escape(state.place or ""))
		.. ("field[0.4,7.4;1.4,1;km;;%s]field_close_on_enter[km;false]label[1.95,7.9;km]"):format(escape(state.km or "3"))
		.. ("button[3.1,7.4;2.9,1;fetch;%s]"):format(escape(S("Fetch")))
end

---@param state imagemap.FormState
---@param pos imagemap.Pos
---@return string
local function files_tab(state, pos)
	local names, facts, own = {}, state.facts, state.choices
	for place, offer in ipairs(state.files) do
		names[place] = offer.name
	end
	local lines = { state.message }
	if facts then
		local middle = own and own.here and vector.round(pos) or vector.new(0, 0, 0)
		local min = vector.offset(middle, -math.floor(facts.width / 2), 0, -math.floor(facts.length / 2))
		lines[#lines + 1] = report.footprint(min, vector.offset(min, facts.width - 1, 0, facts.length - 1))
	end
	for _, note in ipairs(facts and facts.notes or {}) do
		lines[#lines + 1] = note
	end
	lines[#lines + 1] = S("Your own files go in @1", session.picture_folder)
	local caption = facts and S("@1 × @2 nodes", facts.width, facts.length) or state.is_drawing and S("Drawing...") or ""
	return list(names, own and table.indexof(state.files, own.file) or 0, 4.9)
		.. place_fields(state)
		.. picture(state.png, facts and facts.width or 1, facts and facts.length or 1)
		.. ("label[6.3,7.9;%s]"):format(escape(caption))
		.. (own and options(own) or "")
		.. "style[load;bgcolor=#40c040]"
		.. foot(lines, { { "load", S("Load") }, { "undo", S("Undo") }, { "go", S("Go there") } })
end

---@param state imagemap.FormState
---@param pos imagemap.Pos
---@return string
local function maps_tab(state, pos)
	local labels, here, map = {}, session.map_around(pos, 0.5), state.maps[state.map]
	for place, listed in ipairs(state.maps) do
		labels[place] = (here and here.name == listed.name and "► " or "") .. listed.name
	end
	local buttons = { { "undo", S("Undo") }, { "go", S("Go there") } }
	if not map then
		return list({}, 0, 8) .. picture(nil, 1, 1) .. foot({ state.message or S("This world has no maps yet.") }, buttons)
	end
	local min, max = map.bounds.min, map.bounds.max
	local width, length = max.x - min.x + 1, max.z - min.z + 1
	local mark = { x = (pos.x - min.x + 0.5) / width, y = (max.z - pos.z + 0.5) / length }
	local is_on_it = mark.x >= 0 and mark.x <= 1 and mark.y >= 0 and mark.y <= 1
	return list(labels, state.map, 8) .. picture(state.png, width, length, is_on_it and mark or nil)
		.. (is_on_it and ("image[6.3,7.68;%g,%g;imagemap_here.png]label[6.95,7.9;%s]")
			:format(MARK, MARK, escape(S("You are here"))) or "")
		.. ("textarea[13.6,0.4;5.2,8;;;%s]"):format(escape((report.details(map):gsub("\n *", "\n\n"))))
		.. foot({ state.message or here and S("You are on \"@1\".", here.name) or S("You are not on any map.") }, buttons)
end

---@param state imagemap.FormState
---@param pos imagemap.Pos Where the player stands.
---@return string
function layout.formspec(state, pos)
	if state.question then
		return ("formspec_version[4]size[14,8.6]textarea[0.4,0.5;13.2,6.4;;;%s]"):format(escape(state.question.text))
			.. ("set_focus[back]button[0.4,7.2;6.4,1;back;%s]"):format(escape(S("Keep them")))
			.. ("style[replace;bgcolor=#d04040]button[7.2,7.2;6.4,1;replace;%s]"):format(escape(S("Replace them")))
	end
	return ("formspec_version[4]size[19.2,12.6]tabheader[0,0;tab;%s,%s;%d;false;false]")
		:format(escape(S("New map")), escape(S("Loaded maps")), state.tab)
		.. (state.tab == 1 and files_tab(state, pos) or maps_tab(state, pos))
end

return layout
