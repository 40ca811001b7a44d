-- Chooses what the map names: players, marks, and then the most important places and streets that have room.

local import = ... ---@type imagemap.Import
local gazetteer = import("shared/finding/gazetteer") ---@type imagemap.gazetteer
local marks = import("shared/class/marks") ---@type imagemap.marks
local text = import("shared/text") ---@type imagemap.text
local viewport = import("shared/finding/viewport") ---@type imagemap.viewport

local S = core.get_translator("imagemap")

---@class imagemap.chart_labels
local chart_labels = {}

---A dot, with its words beside it.
---@class imagemap.Label
---@field kind "you"|"player"|"mark"|"street"|"river"|"building"|"place"
---@field words string
---@field x number Of the dot.
---@field y number
---@field left number Of the words.
---@field width number
---@field line number The Y of their middle.
---@field feet imagemap.Pos? Where a click on them leads, if not to the dot.
---@field name string?

local MOST_LETTERS, MOST_NAMES, MOST_TRIES = 26, 32, 12
-- In letters: the height of a line, the gap between a dot and its words, and what is kept free around a town's names.
local LINE, GAP, AIR = 2.4, 1.2, 1.2
-- The corners on the left have the arrow to the north and the scale bar.
local CORNER = { width = 5.8, height = 1.4 }
-- What a translated text is taken to need.
local LETTERS_FOR_YOU = 16
-- A line of so many points goes before others of its rank.
local LONG_LINE = 100

---@type table<imagemap.Names, imagemap.Named[]?>
local ranked = setmetatable({}, { __mode = "k" })

---@param entry imagemap.Named
---@return boolean
local function is_a_line(entry)
	return entry.sort == "street" or entry.sort == "river"
end

---The most important first. Addresses are left out.
---@param names imagemap.Names
---@return imagemap.Named[]
local function by_importance(names)
	if not ranked[names] then
		local entries, weights = {}, {}
		for number, entry in ipairs(names.entries) do
			local is_line, points = is_a_line(entry), 0
			for _, line in ipairs(entry.outline or {}) do
				points = points + #line / 2
			end
			weights[entry] = entry.rank + (is_line and 0.2 or 0) + 0.7 * math.min(points / LONG_LINE, 1) - number * 1e-7
			entries[#entries + 1] = (is_line or entry.rank > 0) and entry or nil
		end
		table.sort(entries, function(one, other)
			return weights[one] > weights[other]
		end)
		ranked[names] = entries
	end
	return assert(ranked[names])
end

---The points in view at which it can be named. A line's are sorted from the middle of what shows of it.
---@param view imagemap.View
---@param names imagemap.Names
---@param entry imagemap.Named
---@return {x: number, y: number}[]
local function anchors(view, names, entry)
	local is_line, points, middle = is_a_line(entry), {}, { x = 0, y = 0 }
	for _, line in ipairs(is_line and entry.outline or { { entry.feet[1], entry.feet[3] } }) do
		for at = 1, #line, 2 do
			local x, y, is_in_view = viewport.on_form(view, names.origin.x + line[at], names.origin.z - line[at + 1])
			if is_in_view then
				points[#points + 1], middle.x, middle.y = { x = x, y = y }, middle.x + x, middle.y + y
			end
		end
	end
	local count = #points
	local function away(point)
		return (point.x - middle.x / count) ^ 2 + (point.y - middle.y / count) ^ 2
	end
	table.sort(points, function(one, other)
		return away(one) < away(other)
	end)
	return points
end

---@param view imagemap.View
---@param map imagemap.Map
---@param viewer core.Player
---@param letter number The width of one on the form.
---@return imagemap.Label[]
function chart_labels.choose(view, map, viewer, letter)
	---@type imagemap.Label[]
	local labels = {}
	local line, gap = LINE * letter, GAP * letter

	local function is_free(left, width, y, air)
		for _, other in ipairs(labels) do
			local start, stop = math.min(other.left, other.x - gap), math.max(other.left + other.width, other.x + gap)
			if left - air < stop and left + width + air > start and math.abs(y - other.line) < line + air then
				return false
			end
		end
		local margin = left < CORNER.width and CORNER.height or 0
		return left >= 0 and left + width <= view.width and y > margin + line / 2 and y < view.height - margin - line / 2
	end

	---The words go to either side, or else a line away. Players and marks keep their dots if there is no room at all.
	local function place(kind, words, point, is_needed, more)
		local width = (kind == "you" and LETTERS_FOR_YOU or text.letters(words)) * letter
		local label = { kind = kind, words = "", x = point.x, y = point.y, left = point.x, width = 0, line = point.y }
		for try = 0, (is_needed or is_free(point.x, 0, point.y, -line / 2)) and 5 or -1 do
			local left = try % 2 == 0 and point.x + gap or point.x - gap - width
			local y = point.y + ({ 0, -line, line })[math.floor(try / 2) + 1]
			if label.width == 0 and is_free(left, width, y, is_needed and 0 or AIR * letter) then
				label.words, label.left, label.width, label.line = words, left, width, y
			end
		end
		label.feet, label.name = more and more.feet or nil, more and more.name or nil
		labels[#labels + 1] = (is_needed or label.width > 0) and label or nil
		return label.width > 0
	end

	local function pin(kind, words, pos, more)
		local x, y, is_in_view = viewport.on_form(view, pos.x, pos.z)
		if is_in_view then
			place(kind, words, { x = x, y = y }, true, more)
		end
	end

	pin("you", S("You are here"), viewer:get_pos())
	for number, mark in ipairs(marks.all()) do
		local words = text.shortened(marks.label(mark, number), MOST_LETTERS)
		pin("mark", words, mark.feet, { feet = mark.feet, name = mark.text })
	end
	for _, player in ipairs(core.get_connected_players()) do
		-- Mods that hide a player make the name tag transparent.
		if player ~= viewer and (player:get_nametag_attributes().color or {}).a ~= 0 then
			pin("player", player:get_player_name(), player:get_pos())
		end
	end
	local names, count, seen = gazetteer.of(map), 0, {}
	for _, entry in ipairs(names and by_importance(names) or {}) do
		---@cast names imagemap.Names
		local key, is_line = entry.sort == "river" and entry or entry.key, is_a_line(entry)
		for try, point in ipairs(count < MOST_NAMES and not seen[key] and anchors(view, names, entry) or {}) do
			local more = not is_line and { feet = gazetteer.position(names, entry.feet), name = entry.name }
			local words = text.shortened(entry.name, MOST_LETTERS)
			if not seen[key] and try <= MOST_TRIES and place(entry.sort, words, point, false, more) then
				count, seen[key] = count + 1, true
			end
		end
	end
	return labels
end

return chart_labels
