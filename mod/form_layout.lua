-- Draws the form. Its labels are short, because in a small window the form shrinks and its letters do not.

local import = ... ---@type imagemap.Import
local choices = import("form_choices") ---@type imagemap.form_choices
local report = import("report") ---@type imagemap.report
local session = import("session") ---@type imagemap.session

local S = core.get_translator("imagemap")
local escape = core.formspec_escape

---@class imagemap.form_layout
local layout = {}

local PICTURE = { x = 4.3, y = 0.3, side = 4.8 }
local MARK = 0.34

local NUMBER_LABELS = { size = S("Size"), height = S("Height"), scale = S("Scale"), vscale = S("V. scale") }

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
	return ("textlist[0.3,0.3;3.8,%g;list;%s;%d;false]"):format(height, table.concat(items, ","), selected)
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
	return frame .. ("image[%.3f,%.3f;%.3f,%.3f;%s]"):format(x, y, across, down, escape("[png:" .. core.encode_base64(png)))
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
		parts[1] = ("label[9.3,0.5;%s]dropdown[9.3,0.8;3.6,0.7;entry;%s;%d;true]")
			:format(escape(own.is_place and S("Land cover") or S("Read it as")), table.concat(labels, ","), own.entry)
	end
	for place, key in ipairs(choices.number_keys(own)) do
		parts[#parts + 1] = ("field[%g,2.15;1.7,0.7;%s;%s;%s]field_close_on_enter[%s;false]")
			:format(7.4 + 1.9 * place, key, escape(NUMBER_LABELS[key]), escape(own.numbers[key] or ""), key)
	end
	local boxes = { { "here", S("Where I stand") } }
	if not own.is_place then
		boxes[2], boxes[3] = { "decorate", S("Trees, flowers") }, { "watch", S("Live repaint") }
	end
	for place, box in ipairs(boxes) do
		parts[#parts + 1] = ("checkbox[9.3,%g;%s;%s;%s]")
			:format(2.75 + 0.6 * place, box[1], escape(box[2]), tostring(own[box[1]] == true))
	end
	return table.concat(parts) .. ("button[9.3,5;3.6,0.7;preview;%s]"):format(escape(S("Preview")))
end

---@param lines string[]
---@param buttons [string, string][]
---@return string
local function foot(lines, buttons)
	local parts = { ("textarea[0.3,5.9;12.6,1.6;;;%s]"):format(escape(table.concat(lines, "\n"))) }
	for place, button in ipairs(buttons) do
		parts[place + 1] = ("button[%g,7.6;3,0.8;%s;%s]"):format(3.2 * place - 2.9, button[1], escape(button[2]))
	end
	return table.concat(parts) .. ("button_exit[9.9,7.6;3,0.8;close;%s]"):format(escape(S("Close")))
end

---@param state imagemap.FormState
---@return string
local function files_tab(state)
	local names, facts, own = {}, state.facts, state.choices
	for place, offer in ipairs(state.files) do
		names[place] = offer.name
	end
	local lines = { state.message }
	for _, note in ipairs(facts and facts.notes or {}) do
		lines[#lines + 1] = note
	end
	lines[#lines + 1] = S("Your own files go in @1", session.require_world():picture_folder())
	local caption = facts and S("@1 × @2 nodes", facts.width, facts.length) or state.is_drawing and S("Drawing...") or ""
	return list(names, own and table.indexof(state.files, own.file) or 0, 5.4)
		.. picture(state.png, facts and facts.width or 1, facts and facts.length or 1)
		.. ("label[4.3,5.45;%s]"):format(escape(caption))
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
		return list({}, 0, 5.4) .. picture(nil, 1, 1) .. foot({ state.message or S("This world has no maps yet.") }, buttons)
	end
	local min, max = map.bounds.min, map.bounds.max
	local width, length = max.x - min.x + 1, max.z - min.z + 1
	local mark = { x = (pos.x - min.x + 0.5) / width, y = (max.z - pos.z + 0.5) / length }
	local is_on_it = mark.x >= 0 and mark.x <= 1 and mark.y >= 0 and mark.y <= 1
	return list(labels, state.map, 5.4) .. picture(state.png, width, length, is_on_it and mark or nil)
		.. (is_on_it and ("image[4.3,5.28;%g,%g;imagemap_here.png]label[4.8,5.45;%s]")
			:format(MARK, MARK, escape(S("You are here"))) or "")
		.. ("textarea[9.3,0.3;3.6,5.4;;;%s]"):format(escape((report.details(map):gsub("\n *", "\n\n"))))
		.. foot({ state.message or here and S("You are on \"@1\".", here.name) or S("You are not on any map.") }, buttons)
end

---@param state imagemap.FormState
---@param pos imagemap.Pos Where the player stands.
---@return string
function layout.formspec(state, pos)
	return ("formspec_version[4]size[13.2,8.7]tabheader[0,0;tab;%s,%s;%d;false;false]")
		:format(escape(S("New map")), escape(S("Loaded maps")), state.tab)
		.. (state.tab == 1 and files_tab(state) or maps_tab(state, pos))
end

return layout
