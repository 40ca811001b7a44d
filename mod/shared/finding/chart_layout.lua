-- Draws the form of /imagemap map.

local import = ... ---@type imagemap.Import
local gazetteer = import("shared/finding/gazetteer") ---@type imagemap.gazetteer
local marks = import("shared/class/marks") ---@type imagemap.marks
local text = import("shared/text") ---@type imagemap.text
local viewport = import("shared/finding/viewport") ---@type imagemap.viewport

local S = core.get_translator("imagemap")
local escape = core.formspec_escape

---The engine shrinks a form that is higher than 15 until it just fits the window.
---@class imagemap.chart_layout
local layout = { HEIGHT = 18, PANEL = 7.4, CELL = 0.6 }

local MARGIN, OUTLINE, LONGEST_BAR = 0.3, 0.045, 5
---By a label's kind: its colour, and the side of its dot.
---@type table<string, [string, number]>
local STYLES = {
	you = { "#ff5a4a", 0.42 }, player = { "#7dffb0", 0.32 }, mark = { "#ffe066", 0.36 }, river = { "#a8dcff", 0.12 },
	street = { "#f0e6d2", 0.12 }, building = { "#ffffff", 0.22 }, place = { "#ffffff", 0.22 },
}

---With a dark outline, so that it shows on any ground.
---@param x number
---@param y number
---@param words string
---@param colour string
---@return string
local function lettering(x, y, words, colour)
	local parts, dark = {}, escape(core.colorize("#101010", words))
	for corner = 0, 3 do
		local right, down = corner % 2 * 2 - 1, math.floor(corner / 2) * 2 - 1
		parts[corner + 1] = ("label[%.3f,%.3f;%s]"):format(x + right * OUTLINE, y + down * OUTLINE, dark)
	end
	return table.concat(parts) .. ("label[%.3f,%.3f;%s]"):format(x, y, escape(core.colorize(colour, words)))
end

---@param left number
---@param top number
---@param width number
---@param height number
---@param colour string
---@return string
local function outlined(left, top, width, height, colour)
	return ("box[%.3f,%.3f;%.3f,%.3f;#101010ff]box[%.3f,%.3f;%.3f,%.3f;%sff]"):format(
		left - OUTLINE, top - OUTLINE, width + 2 * OUTLINE, height + 2 * OUTLINE, left, top, width, height, colour)
end

---@param state imagemap.ChartState
---@return string
local function scale_bar(state)
	local place, y = state.map.place, layout.HEIGHT - 0.7
	local unit = state.view.unit / (place and place.frame.scale or 1)
	local length = 10 ^ math.floor(math.log10(LONGEST_BAR / unit))
	length = length * (5 * length * unit <= LONGEST_BAR and 5 or 2 * length * unit <= LONGEST_BAR and 2 or 1)
	local words = not place and (length == 1 and S("1 node") or S("@1 nodes", length))
		or length >= 1000 and ("%g km"):format(length / 1000) or ("%g m"):format(length)
	return outlined(0.6, y, length * unit, 0.14, "#ffffff") .. lettering(0.6, y - 0.45, words, "#ffffff")
end

---The engine tells only which button was clicked, so the map lies under a grid of them.
---@param view imagemap.View
---@return string
local function cells(view)
	local shade = escape("[combine:1x1^[noalpha^[opacity:90")
	local parts = { ("style_type[button;border=false]style_type[button:hovered;bgimg=%s]"):format(shade) }
	local cell = layout.CELL
	for row = 0, math.floor(view.height / cell + 0.01) - 1 do
		for column = 0, math.floor(view.width / cell + 0.01) - 1 do
			parts[#parts + 1] = ("button[%g,%g;%g,%g;at_%d_%d;]"):format(column * cell, row * cell, cell, cell, column, row)
		end
	end
	return table.concat(parts)
end

---@param state imagemap.ChartState
---@param advice string
---@return string
local function panel(state, advice)
	local left, width = state.view.width + MARGIN, layout.PANEL - 2 * MARGIN
	local function button(name, words, column, columns, top)
		local step = (width + 0.15) / columns
		return ("button[%g,%g;%g,1.05;%s;%s]"):format(left + column * step, top, step - 0.15, name, escape(words))
	end
	local items = {}
	for number, mark in ipairs(state.marks) do
		items[number] = escape(marks.label(mark, number))
	end
	local credit = gazetteer.of(state.map) and "\n\n© OpenStreetMap contributors, ODbL" or ""
	local title = text.shortened(state.map.name, math.floor(width / state.letter))
	return table.concat({
		("label[%g,0.6;%s]"):format(left, escape(title)),
		button("closer", "+", 0, 3, 1.2), button("north", "↑", 1, 3, 1.2), button("further", "−", 2, 3, 1.2),
		button("west", "←", 0, 3, 2.4), button("south", "↓", 1, 3, 2.4), button("east", "→", 2, 3, 2.4),
		button("whole", S("Whole map"), 0, 1, 3.6), button("me", S("Where am I?"), 0, 1, 4.8),
		state.layers[2] and button("layer", state.layer == 1 and S("Show the drawing") or S("Show the land"), 0, 1, 6) or "",
		items[1] and ("textlist[%g,7.3;%g,4.4;marks;%s;0;false]"):format(left, width, table.concat(items, ",")) or "",
		("textarea[%g,%g;%g,4.6;;;%s]"):format(left, items[1] and 11.9 or 7.3, width, escape(advice .. credit)),
		("button_exit[%g,16.65;%g,1.05;close;%s]"):format(left, width, escape(S("Close"))),
	})
end

---@param state imagemap.ChartState
---@param advice string
---@return string
function layout.formspec(state, advice)
	local view, height = state.view, layout.HEIGHT
	local parts = {
		("formspec_version[5]size[%g,%g]padding[0.01,0.01]no_prepend[]"):format(view.width + layout.PANEL, height),
		("bgcolor[#26303aff;false]box[0,0;%g,%g;#141b22ff]"):format(view.width, height),
		viewport.image(view, state.layers[state.layer]),
	}
	-- The first are the most important, so they lie on top.
	for place = #state.labels, 1, -1 do
		local label = state.labels[place]
		local colour, side = unpack(STYLES[label.kind])
		-- Red words are lost on roofs.
		local ink = label.kind == "you" and "#ffffff" or colour
		parts[#parts + 1] = outlined(label.x - side / 2, label.y - side / 2, side, side, colour)
		parts[#parts + 1] = label.width > 0 and lettering(label.left, label.line, label.words, ink) or nil
	end
	parts[#parts + 1] = lettering(0.5, 0.6, "↑ " .. S("North"), "#ffffff") .. scale_bar(state)
	return table.concat(parts) .. panel(state, advice) .. cells(view)
end

return layout
