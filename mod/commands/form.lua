-- The form: what it shows for each player, and what its buttons do.

local import = ... ---@type imagemap.Import
local access = import("protection/access") ---@type imagemap.access
local choices = import("commands/form_choices") ---@type imagemap.form_choices
local failure = import("shared/failure") ---@type imagemap.failure
local layout = import("commands/form_layout") ---@type imagemap.form_layout
local library = import("library/calls") ---@type imagemap.library
local orders = import("jobs/orders") ---@type imagemap.orders
local session = import("session") ---@type imagemap.session
local subcommands = import("commands/subcommands") ---@type imagemap.subcommands

local S = core.get_translator("imagemap")

---@class imagemap.form
local form = {}

local FORM = "imagemap:form"
local LONGEST_PLACE = 80

---A client sends only places in these lists, never a name.
---@class imagemap.FormState
---@field tab integer
---@field offers imagemap.Offer[]
---@field files imagemap.Offer[] The offers that can be loaded.
---@field choices imagemap.Choices?
---@field maps imagemap.Map[]
---@field map integer
---@field is_open boolean
---@field is_drawing boolean?
---@field loads_when_drawn boolean? The first preview says how the file is to be read.
---@field png string?
---@field facts imagemap.Facts?
---@field message string?
---@field place string? As it was typed, like `km`.
---@field km string?
---@field question {text: string, agree: fun()}? While it is set, the form shows nothing else.

---It outlasts the form, so that a player comes back to what they had chosen.
---@type table<string, imagemap.FormState?>
local states = {}

---@param name string
---@param state imagemap.FormState
local function show(name, state)
	local player = core.get_player_by_name(name)
	if player and state.is_open then
		core.show_formspec(name, FORM, layout.formspec(state, player:get_pos()))
	end
end

---@param name string
---@param state imagemap.FormState
local function close(name, state)
	state.is_open, state.is_drawing, state.png, state.question = false, false, nil, nil
	library.preview("drop", name)
	core.close_formspec(name, FORM)
end

---@param name string
---@param state imagemap.FormState
local function draw(name, state)
	local own, map = state.choices, state.maps[state.map]
	state.png, state.facts, state.is_drawing, state.loads_when_drawn = nil, nil, false, false
	library.preview("drop", name)
	if state.tab == 1 and own then
		library.preview("file", { viewer = name, file = own.file.name, options = choices.options(own) })
		state.is_drawing = true
	elseif state.tab == 2 and map then
		library.preview("map", { viewer = name, name = map.name })
		state.is_drawing = true
	end
end

---Lists the files and the maps anew.
---@param name string
---@param state imagemap.FormState
local function refresh(name, state)
	local own, chosen = state.choices, nil
	state.offers, state.files, state.maps = library.query("offers"), {}, session.maps
	for _, offer in ipairs(state.offers) do
		state.files[#state.files + 1] = offer.kind ~= "rules" and offer or nil
		chosen = own and own.file.name == offer.name and offer or chosen
	end
	if own and chosen then
		own.file = chosen
	else
		state.choices = state.files[1] and choices.new(state.files[1])
	end
	local player = core.get_player_by_name(name)
	local here = player and session.map_around(player:get_pos(), 0.5)
	state.map = here and table.indexof(state.maps, here) or #state.maps
	draw(name, state)
end

---Shows a failure on the form.
---@param name string
---@param state imagemap.FormState
---@param work fun(name: string, state: imagemap.FormState, ...)
local function act(name, state, work, ...)
	local ok, message = failure.attempt(work, name, state, ...)
	state.message = not ok and message or state.message
	show(name, state)
end

---Starts a job. If it would replace nodes with contents, the form comes back to ask first.
---@param name string
---@param state imagemap.FormState
---@param kind imagemap.OrderKind
---@param order table
---@param done fun(message: string)?
local function give(name, state, kind, order, done)
	-- The answer is about the place where the player stood then.
	order.caller = access.caller(name)
	local function start(ask)
		order.ask = ask
		orders.give(kind, order, function(_, message, question)
			if question and states[name] == state then
				state.is_open, state.question = true, { text = question, agree = function() start(false) end }
				show(name, state)
			elseif done then
				done(message)
			end
		end)
	end
	start(true)
end

---@param name string
---@param state imagemap.FormState
local function load(name, state)
	local own = failure.check(state.choices, S("Choose a file first.")) --[[@as imagemap.Choices]]
	if not own.entry and state.is_drawing then
		state.loads_when_drawn = true
		return
	end
	local options = choices.options(own)
	options[#options + 1] = own.here and { "at", "here" } or nil
	local watch = own.watch and not own.is_place
	give(name, state, "load", { file = own.file.name, options = options, watch = watch })
	close(name, state)
end

---@param name string
---@param state imagemap.FormState
local function fetch(name, state)
	local options = { { "km", state.km or "3" }, state.choices and state.choices.here and { "at", "here" } or nil }
	give(name, state, "fetch", { place = state.place or "", options = options })
	close(name, state)
end

---@param name string
---@param state imagemap.FormState
local function undo(name, state)
	give(name, state, "line", { verb = "undo", line = "" }, function(message)
		if state.is_open then
			state.message = message
			act(name, state, refresh)
		end
	end)
	state.message = S("Undoing...")
end

---From the first tab that is the chosen file's map, or else the latest.
---@param name string
---@param state imagemap.FormState
local function go(name, state)
	local wanted = state.tab == 2 and state.maps[state.map] or state.tab == 1 and state.facts
	local is_loaded = wanted and pcall(library.query, "map_named", wanted.name)
	core.chat_send_player(name, subcommands["goto"](name, wanted and is_loaded and wanted.name or ""))
	close(name, state)
end

---@param name string
---@param state imagemap.FormState
---@param fields table<string, string>
local function answer(name, state, fields)
	local question = assert(state.question)
	if fields.replace then
		state.question = nil
		question.agree()
		close(name, state)
	elseif fields.back then
		state.question, state.message = nil, S("Nothing was changed.")
		refresh(name, state)
	end
end

---@param name string
---@param state imagemap.FormState
---@param fields table<string, string>
local function submit(name, state, fields)
	local own, place = state.choices, tonumber((fields.list or ""):match(":(%d+)$"))
	local before = own and core.serialize(choices.options(own))
	if own and state.tab == 1 then
		choices.update(own, fields)
	end
	for _, key in ipairs({ "place", "km" }) do
		state[key] = fields[key] and fields[key]:gsub("%c", ""):sub(1, LONGEST_PLACE) or state[key]
	end
	state.message = nil
	if fields.tab then
		state.tab = fields.tab == "2" and 2 or 1
		refresh(name, state)
	elseif fields.load then
		load(name, state)
	elseif fields.fetch or fields.key_enter_field == "place" or fields.key_enter_field == "km" then
		fetch(name, state)
	elseif fields.undo then
		undo(name, state)
	elseif fields.go then
		go(name, state)
	elseif state.tab == 2 and state.maps[place] then
		state.map = place --[[@as integer]]
		draw(name, state)
	elseif state.tab == 1 and state.files[place] then
		state.choices = choices.new(state.files[place])
		draw(name, state)
	elseif fields.preview or own and before ~= core.serialize(choices.options(own)) then
		draw(name, state)
	end
end

---@param name string
---@param state imagemap.FormState
---@param previewing imagemap.Previewing?
---@param problem string?
local function finish_drawing(name, state, previewing, problem)
	local own, loads = state.choices, state.loads_when_drawn
	state.png, state.facts = previewing and previewing.png, previewing and previewing.facts
	state.is_drawing, state.loads_when_drawn, state.message = false, false, problem or state.message
	if state.tab == 1 and own and not own.entry and choices.settle(own, state.offers, state.facts) then
		state.message = nil
		draw(name, state)
	end
	if loads then
		access.require_privilege(name)
		load(name, state)
	end
end

---@param name string
function form.open(name)
	local state = states[name] or { tab = 1, offers = {}, files = {}, maps = {}, map = 0, is_open = true }
	states[name], state.is_open, state.message, state.question = state, true, nil, nil
	act(name, state, refresh)
end

core.register_on_player_receive_fields(failure.logged(function(player, form_name, fields)
	local name = player:get_player_name()
	local state = states[name]
	if form_name ~= FORM or not (state and state.is_open) then
		return form_name == FORM
	end
	local is_allowed, refusal = failure.attempt(access.require_privilege, name)
	if fields.quit or not is_allowed then
		close(name, state)
	else
		act(name, state, state.question and answer or submit, fields)
	end
	if not is_allowed then
		core.chat_send_player(name, refusal)
	end
	return true
end))

core.register_globalstep(failure.logged(function()
	for name, state in pairs(library.is_open and states or {}) do
		if state.is_drawing then
			local ok, result = failure.attempt(library.preview, "poll", name)
			if not (ok and result) or result.png then
				act(name, state, finish_drawing, ok and result or nil, not ok and result or nil)
			end
		end
	end
end))

core.register_on_leaveplayer(failure.logged(function(player)
	states[player:get_player_name()] = nil
	if library.is_open then
		library.preview("drop", player:get_player_name())
	end
end))

return form
