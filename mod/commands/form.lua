-- The form: what it shows for each player, and what its buttons do.

local import = ... ---@type imagemap.Import
local access = import("protection/access") ---@type imagemap.access
local choices = import("commands/form_choices") ---@type imagemap.form_choices
local failure = import("shared/failure") ---@type imagemap.failure
local layout = import("commands/form_layout") ---@type imagemap.form_layout
local library = import("library/calls") ---@type imagemap.library
local orders = import("jobs/orders") ---@type imagemap.orders
local rights = import("shared/class/rights") ---@type imagemap.rights
local session = import("session") ---@type imagemap.session
local subcommands = import("commands/subcommands") ---@type imagemap.subcommands

local S = core.get_translator("imagemap")

---@class imagemap.form
local form = {}

local FORM = "imagemap:form"
local FILES, PLACE, MAPS = layout.FILES, layout.PLACE, layout.MAPS

---A client sends only places in these lists, never a name.
---@class imagemap.FormState
---@field tab integer
---@field offers imagemap.Offer[]
---@field files imagemap.Offer[] The offers that can be loaded.
---@field choices imagemap.Choices
---@field maps imagemap.Map[]
---@field map integer
---@field language string That of the client.
---@field is_open boolean
---@field is_drawing boolean?
---@field png string?
---@field facts imagemap.Facts?
---@field message string?
---@field problem string?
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
	state.png, state.facts, state.is_drawing = nil, nil, false
	library.preview("drop", name)
	if state.tab == FILES and own.file then
		library.preview("file", { viewer = name, file = own.file.name, options = choices.options(own) })
		state.is_drawing = true
	elseif state.tab == MAPS and map then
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
		state.files[#state.files + 1] = offer.kind ~= "rules" and offer.kind ~= "streets" and offer or nil
		chosen = own.file and own.file.name == offer.name and offer or chosen
	end
	own.file = chosen
	if not chosen and state.files[1] then
		choices.choose(own, state.files[1], state.offers)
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
	state.problem = not ok and message or state.problem
	show(name, state)
end

---Starts a job. If it would replace nodes with contents, the form comes back to ask first.
---@param name string
---@param state imagemap.FormState
---@param kind imagemap.OrderKind
---@param order table
---@param done fun(ok: boolean, message: string)?
local function give(name, state, kind, order, done)
	-- The answer is about the place where the player stood then.
	order.caller = access.caller(name)
	local function start(ask)
		order.ask = ask
		orders.give(kind, order, function(ok, message, question)
			if question and states[name] == state then
				state.is_open, state.question = true, { text = question, agree = function() start(false) end }
				show(name, state)
			elseif done then
				done(ok, message)
			end
		end)
	end
	start(true)
end

---@param name string
---@param state imagemap.FormState
local function load(name, state)
	local own = state.choices
	local file = failure.check(own.file, S("Choose a file first.")) --[[@as imagemap.Offer]]
	local watch = own.ticks.watch and not own.is_place
	give(name, state, "load", { file = file.name, options = choices.to_load(own), watch = watch })
	close(name, state)
end

---@param name string
---@param state imagemap.FormState
local function fetch(name, state)
	give(name, state, "fetch", { place = state.choices.typed.place or "", options = choices.to_fetch(state.choices) })
	close(name, state)
end

---@param state imagemap.FormState
---@return imagemap.Map
local function chosen_map(state)
	return failure.check(state.maps[state.map], S("This world has no maps yet."))
end

---For a job that the form stays open for.
---@param name string
---@param state imagemap.FormState
---@param kind imagemap.OrderKind
---@param order table
---@param meanwhile string
local function revise(name, state, kind, order, meanwhile)
	give(name, state, kind, order, function(ok, message)
		if state.is_open then
			state.message, state.problem = ok and message or nil, not ok and message or nil
			act(name, state, refresh)
		end
	end)
	state.message = meanwhile
end

---From the first tab that is the chosen file's map, or else the latest.
---@param name string
---@param state imagemap.FormState
local function go(name, state)
	local wanted = state.tab == MAPS and state.maps[state.map] or state.tab == FILES and state.facts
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
	local before, is_entered = core.serialize(choices.options(own)), state.tab == PLACE and fields.key_enter_field
	local direction = layout.pressed_direction(fields)
	choices.update(own, fields)
	local is_changed = before ~= core.serialize(choices.options(own))
	-- A file that cannot be read stays so until something is changed.
	state.message, state.problem = nil, state.tab == FILES and not state.facts and state.problem or nil
	if fields.tab then
		state.tab, state.problem = ({ ["2"] = PLACE, ["3"] = MAPS })[fields.tab] or FILES, nil
		refresh(name, state)
	elseif fields.load and (is_changed or not state.problem) then
		load(name, state)
	elseif fields.fetch or is_entered then
		fetch(name, state)
	elseif fields.undo or fields.redo then
		local verb = fields.undo and "undo" or "redo"
		revise(name, state, "line", { verb = verb, line = "" }, fields.undo and S("Undoing...") or S("Redoing..."))
	elseif fields.remove then
		revise(name, state, "remove", { name = chosen_map(state).name }, S("Removing the map..."))
	elseif direction then
		local order = { name = chosen_map(state).name, direction = direction, km = own.typed.extend_km or "" }
		revise(name, state, "extend", order, S("Extending the map..."))
	elseif fields.go then
		go(name, state)
	elseif state.tab == MAPS and state.maps[place] then
		state.map = place --[[@as integer]]
		draw(name, state)
	elseif state.tab == FILES and (state.files[place] or fields.preview or is_changed) then
		if state.files[place] then
			choices.choose(own, state.files[place], state.offers)
		end
		state.problem = nil
		draw(name, state)
	end
end

---@param name string
---@param state imagemap.FormState
---@param previewing imagemap.Previewing?
---@param problem string?
local function finish_drawing(name, state, previewing, problem)
	state.png, state.facts = previewing and previewing.png, previewing and previewing.facts
	state.is_drawing, state.problem = false, problem or state.problem
	if state.facts and choices.settle(state.choices, state.offers, state.facts) then
		draw(name, state)
	end
end

---@param name string
function form.open(name)
	local state = states[name] or {
		tab = FILES, offers = {}, files = {}, maps = {}, map = 0, is_open = true, choices = choices.new(),
		language = access.caller(name).language or "",
	}
	states[name], state.is_open, state.message, state.problem, state.question = state, true, nil, nil, nil
	act(name, state, refresh)
end

core.register_on_player_receive_fields(failure.logged(function(player, form_name, fields)
	local name = player:get_player_name()
	local state = states[name]
	if form_name ~= FORM or not (state and state.is_open) then
		return form_name == FORM
	end
	local is_allowed, refusal = failure.attempt(rights.require_privilege, name)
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
