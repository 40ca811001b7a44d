-- /imagemap map: what each player has in view, and what a click does.

local import = ... ---@type imagemap.Import
local chart_labels = import("shared/finding/chart_labels") ---@type imagemap.chart_labels
local failure = import("shared/failure") ---@type imagemap.failure
local layout = import("shared/finding/chart_layout") ---@type imagemap.chart_layout
local marks = import("shared/class/marks") ---@type imagemap.marks
local players = import("shared/players/players") ---@type imagemap.players
local rights = import("shared/class/rights") ---@type imagemap.rights
local viewport = import("shared/finding/viewport") ---@type imagemap.viewport

local S = core.get_translator("imagemap")

---@class imagemap.chart
local chart = {}

---@class imagemap.ChartState
---@field map imagemap.Map
---@field layers imagemap.Layer[]
---@field layer integer
---@field feet_at fun(pos: imagemap.Pos): imagemap.Pos?
---@field view imagemap.View
---@field letter number The width of one on the form.
---@field labels imagemap.Label[]
---@field marks imagemap.Mark[]

---Each pack has a form of its own.
local FORM = core.get_current_modname() .. ":chart"
-- Older clients do not tell the size of their window, so theirs is taken to be small.
local SMALL_WINDOW = { size = { x = 960, y = 540 }, real_gui_scaling = 1 }
local LETTER_PIXELS, NARROWEST, WIDEST = 7.8, 22, 40
local ZOOM = 2
---In halves of the view.
local PANS = { north = { 0, 1 }, south = { 0, -1 }, west = { -1, 0 }, east = { 1, 0 } }

---@type table<string, imagemap.ChartState?>
local states = {}

---@param player core.Player
---@param state imagemap.ChartState
local function show(player, state)
	local name, pos, min, max = player:get_player_name(), player:get_pos(), state.map.bounds.min, state.map.bounds.max
	local is_on_it = pos.x >= min.x - 1 and pos.x <= max.x + 1 and pos.z >= min.z - 1 and pos.z <= max.z + 1
	local advice = rights.may_travel(name) and S("Click on the map to go there.") or S("Click on the map to look closer.")
	state.labels, state.marks = chart_labels.choose(state.view, state.map, player, state.letter), marks.all()
	advice = is_on_it and advice or S("You are not on this map.") .. " " .. advice
	core.show_formspec(name, FORM, layout.formspec(state, advice))
end

---@param player core.Player
---@param map imagemap.Map
---@param layers imagemap.Layer[] The client must have their textures.
---@param feet_at fun(pos: imagemap.Pos): imagemap.Pos? The node over the ground or the water of a column.
function chart.open(player, map, layers, feet_at)
	local name = player:get_player_name()
	local window = core.get_player_window_information and core.get_player_window_information(name) or SMALL_WINDOW
	local size = window.size.y > 0 and window.size or SMALL_WINDOW.size
	local width = math.min(math.max(layout.HEIGHT * size.x / size.y, NARROWEST), WIDEST)
	local pixels = math.min(size.y / layout.HEIGHT, size.x / width)
	states[name] = {
		map = map, layers = layers, layer = 1, feet_at = feet_at, labels = {}, marks = {},
		view = viewport.new(map.bounds, layers[1], width - layout.PANEL, layout.HEIGHT),
		letter = math.min(LETTER_PIXELS * window.real_gui_scaling / pixels, 1),
	}
	show(player, states[name])
end

---What has been clicked: a mark in the list, a name on the map, or else the ground.
---@param state imagemap.ChartState
---@param fields table<string, string>
---@return imagemap.Pos? feet
---@return string? name
local function target(state, fields)
	local mark = state.marks[tonumber((fields.marks or ""):match(":(%d+)$"))]
	if mark then
		return mark.feet, mark.text
	end
	for field in pairs(fields) do
		local column, row = field:match("^at_(%d%d?)_(%d%d?)$")
		if column then
			local x, y, reach = (column + 0.5) * layout.CELL, (row + 0.5) * layout.CELL, layout.CELL / 2
			for _, label in ipairs(state.labels) do
				local is_on_dot = math.abs(x - label.x) <= reach and math.abs(y - label.y) <= reach
				local is_on_words = x >= label.left and x <= label.left + label.width and math.abs(y - label.line) <= reach
				if label.feet and (is_on_dot or is_on_words) then
					return label.feet, label.name
				end
			end
			local east, north = viewport.in_world(state.view, x, y)
			return state.feet_at(vector.round(vector.new(east, 0, north)))
		end
	end
end

---@param player core.Player
---@param state imagemap.ChartState
---@param fields table<string, string>
local function submit(player, state, fields)
	local name, view, pos = player:get_player_name(), state.view, player:get_pos()
	local feet, place = target(state, fields)
	if feet and rights.may_travel(name) then
		states[name] = nil
		core.close_formspec(name, FORM)
		players.send(name, feet)
		return place and core.chat_send_player(name, S("Welcome to @1.", place))
	elseif feet then
		viewport.move(view, feet.x, feet.z, ZOOM)
	elseif fields.closer then
		local towards = view.unit == view.least and select(3, viewport.on_form(view, pos.x, pos.z)) and pos or view
		viewport.move(view, towards.x, towards.z, ZOOM)
	elseif fields.further or fields.whole then
		viewport.move(view, view.x, view.z, fields.whole and 0 or 1 / ZOOM)
	elseif fields.me then
		viewport.move(view, pos.x, pos.z, view.unit == view.least and ZOOM ^ 2 or 1)
	elseif fields.layer then
		state.layer = state.layer % #state.layers + 1
	end
	for direction, step in pairs(PANS) do
		if fields[direction] then
			local east, north = step[1] * view.width / view.unit / 2, step[2] * view.height / view.unit / 2
			viewport.move(view, view.x + east, view.z + north, 1)
		end
	end
	show(player, state)
end

core.register_on_player_receive_fields(failure.logged(function(player, form, fields)
	local state = form == FORM and states[player:get_player_name()]
	if state and fields.quit then
		states[player:get_player_name()] = nil
	elseif state then
		submit(player, state, fields)
	end
	return form == FORM
end))

core.register_on_leaveplayer(function(player)
	states[player:get_player_name()] = nil
end)

return chart
