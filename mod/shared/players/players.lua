-- Keeps players on top of the ground when it changes around them.

local import = ... ---@type imagemap.Import
local emerge = import("shared/emerge") ---@type imagemap.emerge
local failure = import("shared/failure") ---@type imagemap.failure
local footing = import("shared/players/footing") ---@type imagemap.footing
local hover = import("shared/players/hover") ---@type imagemap.hover
local session = import("session") ---@type imagemap.session
local teleport = import("shared/players/teleport") ---@type imagemap.teleport

---@class imagemap.players
local players = {}

local HARMLESS_DROP = 3
local LONGEST_DROP = 1000
local WORLD_TOP = 30900

---The latest search for each player. An earlier one that is still waiting for land gives way.
---@type table<string, table>
local searches = {}

---Runs a search as a coroutine, which waits whenever it needs land that is not in memory.
---@param name string
---@param search fun(feet: imagemap.Pos, matter: fun(y: number): string): imagemap.Pos?
local function move_by(name, search)
	local player = core.get_player_by_name(name)
	if not player or player:get_attach() then
		return
	end
	local feet, token = footing.feet_of(player), {}
	local step = coroutine.wrap(function()
		return nil, search(feet, function(y)
			local pos = vector.new(feet.x, y, feet.z)
			if footing.matter_at(pos) == "missing" then
				coroutine.yield(pos)
			end
			return footing.matter_at(pos)
		end)
	end)
	local function continue()
		player = core.get_player_by_name(name)
		if searches[name] ~= token or not player then
			return
		end
		local missing, target = step()
		if missing then
			return emerge.area(missing, missing, function()
				core.after(0, failure.logged(continue))
			end)
		end
		searches[name] = nil
		local now = player:get_pos()
		-- Something else may have sent them far away meanwhile.
		if target and math.abs(now.x - feet.x) + math.abs(now.z - feet.z) < 16 then
			teleport.to(player, target)
		end
	end
	searches[name] = token
	continue()
end

---@param feet imagemap.Pos
---@param matter fun(y: number): string
---@return imagemap.Pos
local function first_room_above(feet, matter)
	local map, y = session.map_around(feet, 0), feet.y
	if map and session.singlenode then
		y = math.max(y, map.bounds.min.y)
	end
	while y < WORLD_TOP and (matter(y) ~= "free" or matter(y + 1) ~= "free") do
		y = y + 1
	end
	return vector.new(feet.x, y, feet.z)
end

---@param feet imagemap.Pos
---@param matter fun(y: number): string
---@return imagemap.Pos?
local function way_out(feet, matter)
	if matter(feet.y) == "solid" or matter(feet.y + 1) == "solid" then
		return first_room_above(feet, matter)
	end
end

---@param feet imagemap.Pos
---@param matter fun(y: number): string
---@return imagemap.Pos?
local function way_down(feet, matter)
	local map = session.map_around(feet, 0)
	local lowest = math.max(map and map.bounds.min.y or feet.y - LONGEST_DROP, -WORLD_TOP)
	if session.singlenode and not map then
		lowest = feet.y - 80
	end
	for y = feet.y, math.min(lowest, feet.y - HARMLESS_DROP - 1), -1 do
		if matter(y) ~= "free" then
			return feet.y - y > HARMLESS_DROP and vector.new(feet.x, y + 1, feet.z) or nil
		end
	end
	-- Off the maps, a singlenode world has nothing to stand on.
	local latest = session.maps[#session.maps]
	return session.singlenode and latest and latest.arrival or nil
end

---What a player would sink into, if that hurts or is too deep to stand in.
---@param feet imagemap.Pos
---@param matter fun(y: number): string
---@return "harmful"|"liquid"|nil
local function danger_at(feet, matter)
	local y = feet.y + 1
	while y > feet.y - HARMLESS_DROP - 1 and matter(y) == "free" do
		y = y - 1
	end
	if matter(y) == "harmful" or matter(y) == "liquid" and matter(y - 1) == "harmful" then
		return "harmful"
	end
	return matter(y) == "liquid" and matter(y - 1) == "liquid" and "liquid" or nil
end

---@param name string
---@param feet imagemap.Pos
---@param matter fun(y: number): string
---@param danger "harmful"|"liquid"
---@return imagemap.Pos
local function way_to_safety(name, feet, matter, danger)
	local map, surface = session.map_around(feet, 0), first_room_above(feet, matter)
	local safe = footing.nearest_dry_ground(surface) or map and map.has_land and map.arrival
	local player = core.get_player_by_name(name)
	if player and danger == "harmful" then
		teleport.extinguish(player)
	end
	if player and danger == "harmful" and not safe then
		hover.start(player)
		return vector.offset(surface, 0, HARMLESS_DROP, 0)
	end
	return safe or surface
end

---Lifts a player who is inside the ground.
---@type fun(name: string)
players.dig_out = failure.logged(function(name)
	if not searches[name] then
		move_by(name, way_out)
	end
end)

---Also takes a player out of lava, lifts one out of a map's water, and sets down one whose ground has gone.
---Where the land has changed, nobody is left in deep water either.
---@type fun(name: string, land_has_changed: boolean?)
players.settle = failure.logged(function(name, land_has_changed)
	move_by(name, function(feet, matter)
		local is_under_water = (land_has_changed or session.map_around(feet, 0)) and matter(feet.y + 1) == "liquid"
		local target = is_under_water and first_room_above(feet, matter) or way_out(feet, matter) or way_down(feet, matter)
		local spot = target or feet
		local danger = spot.x == feet.x and spot.z == feet.z and danger_at(spot, matter) or nil
		if danger == "harmful" or danger and land_has_changed then
			return way_to_safety(name, spot, matter, danger)
		elseif land_has_changed and footing.is_beside_harm(spot) then
			return footing.nearest_dry_ground(spot) or target
		end
		return target
	end)
end)

---Puts a player at a place on a map, or on top of whatever has been built over it.
---@param name string
---@param feet imagemap.Pos
---@param yaw number? The way to face, in degrees.
function players.send(name, feet, yaw)
	local player = core.get_player_by_name(name)
	if player then
		player:set_detach()
		teleport.to(player, footing.beside_others(feet, player), yaw)
		players.settle(name)
	end
end

---The players who are in an area, or stand on it.
---@param area imagemap.Area
---@return string[]
function players.within(area)
	local names, min, max = {}, area.min, area.max
	for _, player in ipairs(core.get_connected_players()) do
		local pos = footing.feet_of(player)
		if pos.x >= min.x and pos.x <= max.x and pos.z >= min.z and pos.z <= max.z
			and pos.y >= min.y - 2 and pos.y <= max.y + 2 then
			names[#names + 1] = player:get_player_name()
		end
	end
	return names
end

---For land that has just been generated.
---@param area imagemap.Area
function players.free_within(area)
	for _, name in ipairs(players.within(area)) do
		core.after(0, players.dig_out, name)
	end
end

core.register_on_leaveplayer(function(player)
	searches[player:get_player_name()] = nil
end)

return players
