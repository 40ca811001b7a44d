-- Draws the form. Its labels are short, because in a small window the form shrinks and its letters do not.

local import = ... ---@type imagemap.Import
local choices = import("commands/form_choices") ---@type imagemap.form_choices
local report = import("jobs/report") ---@type imagemap.report
local session = import("session") ---@type imagemap.session
local words = import("commands/form_words") ---@type imagemap.form_words

local S = core.get_translator("imagemap")
local escape = core.formspec_escape

---@class imagemap.form_layout
local layout = {}

local PICTURE = { x = 0.4, y = 3.6, side = 6.2 }
local MARK = 0.45
-- Of the two columns beside the picture.
local LEFT, RIGHT, WIDTH = 7, 16.2, 8.6
local MAIN_BUTTON = "style[%s;bgcolor=#40c040]"

---@type [string, string][]
local DIRECTIONS = {
	{ "north", S("North") }, { "south", S("South") }, { "west", S("West") }, { "east", S("East") }, { "all", S("All") },
}

layout.FILES, layout.PLACE, layout.MAPS = 1, 2, 3

---@param labels string[]
---@param selected integer
---@return string
local function list(labels, selected)
	local items = {}
	for place, label in ipairs(labels) do
		-- A list takes a # at the start for a colour.
		items[place] = escape((label:gsub("^#", "##")))
	end
	return ("set_focus[list]textlist[0.4,0.4;24.4,2.9;list;%s;%d;false]"):format(table.concat(items, ","), selected)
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
---@param key string
---@param label string
---@param x number
---@param y number
---@param width number?
---@return string
local function field(own, key, label, x, y, width)
	return ("field[%g,%g;%g,0.9;%s;%s;%s]field_close_on_enter[%s;false]")
		:format(x, y, width or WIDTH, key, escape(label), escape(own.typed[key] or ""), key)
end

---@param own imagemap.Choices
---@param boxes [string, string][]
---@param y number
---@return string
local function tick_boxes(own, boxes, y)
	local parts = {}
	for place, box in ipairs(boxes) do
		parts[place] = ("checkbox[%g,%g;%s;%s;%s]")
			:format(RIGHT, y + 0.8 * (place - 1), box[1], escape(box[2]), tostring(choices.is_ticked(own, box[1])))
	end
	return table.concat(parts)
end

---@param own imagemap.Choices
---@param scale string What an empty Scale stands for.
---@param y number
---@param vscale string? What an empty Vertical stands for, once a preview has shown that.
---@return string
local function scales(own, scale, y, vscale)
	local vertical = vscale or (own.typed.scale or "") ~= "" and own.typed.scale or scale
	return field(own, "scale", S("Scale: m a node (@1)", scale), LEFT, y)
		.. field(own, "vscale", S("Vertical: m a node (@1)", vertical), LEFT, y + 1.65)
end

---@param own imagemap.Choices
---@return string
local function options(own)
	local labels, defaults = {}, own.defaults
	for place, entry in ipairs(own.entries) do
		labels[place] = escape(entry.label)
	end
	local boxes = {
		{ "blend", S("Slope at the edge") }, { "here", S("Where I stand") }, { "decorate", S("Trees, flowers") },
	}
	boxes[4] = not own.is_place and { "watch", S("Live repaint") } or nil
	boxes[5] = choices.may_have_shore(own) and { "shore", S("Gentle shores") } or nil
	return ("label[%g,3.85;%s]dropdown[%g,4.2;%g,0.9;entry;%s;%d;true]"):format(LEFT,
			escape(own.is_place and S("Land cover or streets") or S("Read it as")),
			LEFT, WIDTH, table.concat(labels, ","), own.entry)
		.. tick_boxes(own, boxes, 3.9)
		.. (own.is_place and scales(own, defaults.scale or "6", 5.85, own.defaults.vscale)
			.. field(own, "around", S("Crop: middle lat, lon"), RIGHT, 7.0)
			.. field(own, "crop_km", S("Crop: width in km"), RIGHT, 8.7)
			or field(own, "size", S("Size in nodes (@1)", defaults.size or "?"), LEFT, 5.85)
			.. field(own, "height", S("Height in nodes (@1)", defaults.height or "?"), LEFT, 7.5))
		.. ("button[%g,8.7;%g,0.9;preview;%s]"):format(LEFT, WIDTH, escape(S("Preview")))
end

---A problem takes the place of the lines, in red.
---@param state imagemap.FormState
---@param lines string[]
---@param buttons [string, string][]
---@return string
local function foot(state, lines, buttons)
	local text = state.problem and words.of(state.problem, state.language) or table.concat(lines, "\n")
	local folder = S("Your own files go in @1", session.picture_folder)
	local parts = {
		state.problem and "box[0.4,9.9;24.4,1.8;#c02020a0]" or "",
		("textarea[0.55,9.95;24.1,1.75;;;%s]"):format(escape(text)),
		-- In a box of its own, so that no long text pushes it out of sight.
		state.tab == layout.FILES and ("textarea[0.55,11.75;24.1,1.2;;;%s]"):format(escape(folder)) or "",
	}
	for place, button in ipairs(buttons) do
		parts[#parts + 1] = ("button[%g,13;4.7,1;%s;%s]"):format(4.925 * place - 4.525, button[1], escape(button[2]))
	end
	return table.concat(parts) .. ("button_exit[20.1,13;4.7,1;close;%s]"):format(escape(S("Close")))
end

---@param first [string, string]
---@return [string, string][]
local function with_history(first)
	return { first, { "go", S("Go there") }, { "undo", S("Undo") }, { "redo", S("Redo") } }
end

---@param state imagemap.FormState
---@param pos imagemap.Pos
---@return string
local function files_tab(state, pos)
	local names, facts, own = {}, state.facts, state.choices
	for place, offer in ipairs(state.files) do
		names[place] = offer.name
	end
	local lines = { state.message and words.of(state.message, state.language) }
	lines[#lines + 1] = state.is_drawing and S("Drawing...") or nil
	if facts then
		local middle = own.ticks.here and vector.round(pos) or vector.new(0, 0, 0)
		local width, length = facts.width - 2 * facts.apron, facts.length - 2 * facts.apron
		local min = vector.offset(middle, -math.floor(width / 2), 0, -math.floor(length / 2))
		lines[#lines + 1] = S("@1 × @2 nodes.", width, length) .. " "
			.. report.footprint(min, vector.offset(min, width - 1, 0, length - 1))
			.. (choices.is_ticked(own, "blend") and " " .. S("The slope is added around that.") or "")
	end
	for _, note in ipairs(facts and facts.notes or {}) do
		lines[#lines + 1] = words.of(note, state.language)
	end
	return list(names, own.file and table.indexof(state.files, own.file) or 0)
		.. picture(state.png, facts and facts.width or 1, facts and facts.length or 1)
		.. (own.file and options(own) or "")
		.. (facts and MAIN_BUTTON:format("load") or "style[load;textcolor=#808080]")
		.. foot(state, lines, with_history({ "load", S("Load") }))
end

---@param state imagemap.FormState
---@return string
local function place_tab(state)
	local own = state.choices
	local about = S("Type a place's name, or where the middle of your map is, as in 41.17, -71.58. "
		.. "Fetch downloads its hills, water and forests, and builds them. Real streets come from OpenStreetMap. "
		.. "A town's name gets them by itself, unless you give a width or a scale.")
	local boxes = { { "streets", S("Real streets") }, { "blend", S("Slope at the edge") }, { "here", S("Where I stand") } }
	return ("textarea[0.4,0.5;24.4,2.4;;;%s]set_focus[place]"):format(escape(about))
		.. field(own, "place", S("Name, or latitude and longitude"), 0.4, 3.6, 15.2)
		.. field(own, "km", S("Width in km (@1)", choices.usual_km(own)), 0.4, 5.25, 6.2)
		.. scales(own, own.ticks.streets and "1" or "6", 5.25)
		.. tick_boxes(own, boxes, 3.9)
		.. MAIN_BUTTON:format("fetch")
		.. foot(state, { state.message and words.of(state.message, state.language) }, with_history({ "fetch", S("Fetch") }))
end

---@param own imagemap.Choices
---@return string
local function extension(own)
	local parts = {
		("label[%g,8.55;%s]"):format(LEFT, escape(S("Extend the map. Width of the strip in km (1)"))),
		field(own, "extend_km", "", LEFT, 8.9, 2.5),
	}
	for place, direction in ipairs(DIRECTIONS) do
		parts[#parts + 1] = ("button[%g,8.9;2.85,0.9;extend_%s;%s]")
			:format(LEFT - 0.05 + 3 * place, direction[1], escape(direction[2]))
	end
	return table.concat(parts)
end

---The direction whose button has been pressed, if any has.
---@param fields table<string, string>
---@return string?
function layout.pressed_direction(fields)
	for _, direction in ipairs(DIRECTIONS) do
		if fields["extend_" .. direction[1]] then
			return direction[1]
		end
	end
end

---@param state imagemap.FormState
---@param pos imagemap.Pos
---@return string
local function maps_tab(state, pos)
	local labels, here, map = {}, session.map_around(pos, 0.5), state.maps[state.map]
	for place, listed in ipairs(state.maps) do
		labels[place] = (here and here.name == listed.name and "► " or "") .. listed.name
	end
	local buttons = with_history({ "remove", S("Remove") })
	local message = state.message and words.of(state.message, state.language)
	if not map then
		return list({}, 0) .. picture(nil, 1, 1) .. foot(state, { message or S("This world has no maps yet.") }, buttons)
	end
	local min, max = map.bounds.min, map.bounds.max
	local width, length = max.x - min.x + 1, max.z - min.z + 1
	local mark = { x = (pos.x - min.x + 0.5) / width, y = (max.z - pos.z + 0.5) / length }
	local is_on_it = mark.x >= 0 and mark.x <= 1 and mark.y >= 0 and mark.y <= 1
	return list(labels, state.map) .. picture(state.png, width, length, is_on_it and mark or nil)
		.. (is_on_it and ("image[%g,7.55;%g,%g;imagemap_here.png]label[%g,7.77;%s]")
			:format(LEFT, MARK, MARK, LEFT + 0.65, escape(S("You are here"))) or "")
		.. ("textarea[%g,3.6;17.8,3.8;;;%s]"):format(LEFT, escape((report.details(map):gsub("\n *", "\n"))))
		.. (map.place and extension(state.choices) or "")
		.. foot(state, { message or here and S("You are on \"@1\".", here.name) or S("You are not on any map.") }, buttons)
end

---@param state imagemap.FormState
---@param pos imagemap.Pos Where the player stands.
---@return string
function layout.formspec(state, pos)
	if state.question then
		return ("formspec_version[4]size[14,8.6]textarea[0.4,0.5;13.2,6.4;;;%s]")
			:format(escape(words.of(state.question.text, state.language)))
			.. ("set_focus[back]button[0.4,7.2;6.4,1;back;%s]"):format(escape(S("Keep them")))
			.. ("style[replace;bgcolor=#d04040]button[7.2,7.2;6.4,1;replace;%s]"):format(escape(S("Replace them")))
	end
	return ("formspec_version[4]size[25.2,14.3]tabheader[0,0;tab;%s,%s,%s;%d;false;false]")
		:format(escape(S("From a file")), escape(S("Real place")), escape(S("Loaded maps")), state.tab)
		.. ({ files_tab, place_tab, maps_tab })[state.tab](state, pos)
end

return layout
