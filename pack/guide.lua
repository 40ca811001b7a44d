-- A pack's subcommands. Each pack answers for its own map, and passes the rest on to the one before,
-- or to the full mod.

local import = ... ---@type imagemap.Import
local bearings = import("bearings") ---@type imagemap.bearings
local chart = import("shared/finding/chart") ---@type imagemap.chart
local class_commands = import("shared/class/class_commands") ---@type imagemap.class_commands
local failure = import("shared/failure") ---@type imagemap.failure
local gazetteer = import("shared/finding/gazetteer") ---@type imagemap.gazetteer
local players = import("shared/players/players") ---@type imagemap.players
local regions = import("regions") ---@type imagemap.regions
local reset = import("reset") ---@type imagemap.reset
local rights = import("shared/class/rights") ---@type imagemap.rights
local search = import("shared/finding/search") ---@type imagemap.search
local session = import("session") ---@type imagemap.pack_session

local S = core.get_translator("imagemap")

local manifest = session.manifest
local SEA = 1
local WATERS = { S("sea"), S("lake"), S("river"), S("river") }

---@return string
local function map_line()
	local min, max = manifest.bounds.min, manifest.bounds.max
	local width, length = max.x - min.x + 1, max.z - min.z + 1
	return ("\"%s\": %s"):format(manifest.name,
		S("@1 × @2 nodes at @3,@4", width, length, min.x + math.floor(width / 2), min.z + math.floor(length / 2)))
end

---@param player core.Player
---@return string?
local function where(player)
	local pos, place = vector.round(player:get_pos()), manifest.place
	local ground = regions.ground(pos.x, pos.z)
	if not ground then
		return nil
	elseif not place then
		return ground.class and S("You are on \"@1\", which was made from a picture: @2", manifest.name, ground.class)
			or S("You are on \"@1\", which was made from a picture and is no real place.", manifest.name)
	end
	local facts = { bearings.describe(pos.x, pos.z) }
	local metres = ground.water == SEA and 0 or place.trim + ground.top * place.vscale
	facts[#facts + 1] = S("elevation about @1 m", math.round(metres))
	facts[#facts + 1] = ground.class
	facts[#facts + 1] = WATERS[ground.water]
	local named = gazetteer.describe(pos)
	return (named and named .. "\n" or "") .. S("You are on \"@1\": @2", manifest.name, table.concat(facts, "; "))
end

---@param player core.Player
---@return string
local function show_chart(player)
	chart.open(player, session.maps[1], manifest.layers, regions.feet_at)
	return S("This is the map of \"@1\".", manifest.name)
end

---@param typed string
---@return imagemap.Pos?
local function destination(typed)
	if typed == "" or typed:gsub("^\"(.*)\"$", "%1"):lower() == manifest.name:lower() then
		return session.maps[1].arrival
	end
	local x, z = bearings.find(typed)
	return x and regions.feet_at(vector.new(x, 0, z))
end

---With no name, it is for the full mod's map, or else for the one that the caller stands on.
---@param player core.Player?
---@param name string
---@param is_last_chance boolean?
---@return boolean
local function is_to_reset(player, name, is_last_chance)
	local full = rawget(_G, "imagemap")
	if name ~= "" then
		return name:lower() == manifest.name:lower()
	elseif full and #full.status().maps > 0 then
		return false
	end
	return is_last_chance or player ~= nil and session.map_around(player:get_pos(), 0) ~= nil
end

---Returns nothing for what is not about this map.
---@param caller string
---@param verb string
---@param rest string
---@param is_last_chance boolean? Whether no other map has had an answer.
---@return string?
local function answer(caller, verb, rest, is_last_chance)
	local player, feet, reply = core.get_player_by_name(caller), verb == "goto" and destination(rest) or nil, nil
	if class_commands[verb] then
		return class_commands[verb](caller, rest)
	elseif verb == "reset" and is_to_reset(player, (reset.parse(rest)), is_last_chance) then
		rights.require_privilege(caller)
		return reset.start(caller, select(2, reset.parse(rest)))
	elseif verb == "where" and player then
		return where(player)
	elseif verb == "map" and player and (is_last_chance or session.map_around(player:get_pos(), 0)) then
		return show_chart(player)
	elseif verb == "goto" and not feet and is_last_chance then
		feet, reply = search.find(rest, player and player:get_pos())
	end
	if not feet then
		return nil
	elseif not rights.may_travel(caller) then
		rights.require_privilege(caller)
	elseif not player then
		failure.raise(S("Only a player who is in the world can go to a map. Visitors arrive at @1.",
			core.pos_to_string(feet)))
	end
	players.send(caller, feet, feet == session.maps[1].arrival and manifest.yaw or nil)
	return reply or S("Welcome to @1.", map_line()) .. search.namesakes(rest)
end

---For a world that has only packs.
---@param line string
---@return boolean
---@return string
local function last_resort(_, line)
	local verb = line:match("%S*"):lower()
	return verb == "list" or verb == "help" or verb == "", verb == "list" and ""
		or verb == "where" and S("You are not on any map. /imagemap goto takes you to one.")
		or (verb == "goto" or verb == "reset") and S("No map has that name or place. /imagemap list shows the maps.")
		or S("A packed map has /imagemap map, /imagemap where, /imagemap marks, /imagemap list, and /imagemap goto NAME "
			.. "or LAT,LON. With the privilege imagemap, you can also use lock, unlock, reset, mark TEXT and unmark NUMBER.")
end

core.register_on_mods_loaded(function()
	if not core.registered_chatcommands.imagemap then
		local description = S("Can go to a map, and lock, mark and reset it")
		core.register_privilege("imagemap", { description = description, give_to_singleplayer = true })
		core.register_chatcommand("imagemap", {
			params = "map | where | list | goto [<name or lat,lon>] | lock | unlock | reset | mark <text> | marks "
				.. "| unmark <number>",
			description = S("Find your way on the map"),
			func = last_resort,
		})
	end
	local before = core.registered_chatcommands.imagemap.func
	local function run(caller, line)
		local verb, rest = (line or ""):trim():match("^(%S*)%s*(.*)$")
		local full = rawget(_G, "imagemap")
		local has_others = not full or #full.status().maps > 0
		local is_for_the_full_mod = full and has_others and verb:lower() == "goto" and rest == ""
		local ok, reply = failure.attempt(answer, caller, is_for_the_full_mod and "" or verb:lower(), rest)
		if reply then
			return ok, reply
		end
		ok, reply = before(caller, (line or ""):trim())
		if verb:lower() == "list" then
			local others = ok and (has_others or reply:find("^\"")) and reply or ""
			return true, (others .. "\n" .. map_line()):trim()
		elseif not ok then
			local is_found, own = failure.attempt(answer, caller, verb:lower(), rest, true)
			ok, reply = own and is_found or false, own or reply
		end
		return ok, reply
	end
	core.override_chatcommand("imagemap", { func = run })
end)
