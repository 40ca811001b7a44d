-- Writes the names on a town's signs, once their nodes are in the world.

local import = ... ---@type imagemap.Import
local gazetteer = import("shared/finding/gazetteer") ---@type imagemap.gazetteer
local nodes = import("shared/placing/nodes") ---@type imagemap.nodes
local session = import("session") ---@type imagemap.session

---@class imagemap.signs
local signs = {}

---Holds what the map has written, by which a player's own words are told from it.
local WRITTEN = "imagemap:written"
local LINE_LETTERS = 15

---Mineclonia and VoxeLibre keep a sign's text as a list of code points, and do not break lines at spaces.
---@param name string
---@return string
local function as_code_points(name)
	local points, line_start, space = {}, 0, nil
	for letter in name:gmatch("[^\128-\191][\128-\191]*") do
		local point = letter:byte() % (#letter == 1 and 128 or 2 ^ (7 - #letter))
		for place = 2, #letter do
			point = point * 64 + letter:byte(place) % 64
		end
		points[#points + 1] = point
		space = letter == " " and #points or space
		if space and #points - line_start > LINE_LETTERS then
			points[space], line_start, space = ("\n"):byte(), space, nil
		end
	end
	return core.serialize(points)
end

---@param meta core.Meta
---@return string
local function wording(meta)
	return meta:get_string("text") .. meta:get_string("utext")
end

---@param pos imagemap.Pos
---@param name string
local function write(pos, name)
	local meta, definition = core.get_meta(pos), core.registered_nodes[nodes.by_role.sign]
	if core.get_node(pos).name ~= nodes.by_role.sign or meta:contains(WRITTEN) or wording(meta) ~= "" then
		return
	end
	if definition and definition.on_construct then
		definition.on_construct(pos)
	end
	local mineclone = rawget(_G, "mcl_signs")
	meta:set_string("infotext", name)
	-- The engine would take "${text}" in a name for a reference to another field.
	meta:set_string("text", (name:gsub("^%$", " $")))
	meta:set_string("utext", mineclone and as_code_points(name) or "")
	meta:set_string(WRITTEN, wording(meta))
	if mineclone and mineclone.update_sign then
		mineclone.update_sign(pos)
	end
end

---Any other sign in those places is a player's, or has come back with its text.
---@param change imagemap.Change
---@return imagemap.Pos[]
local function stamped_signs(change)
	local is_sign, places = {}, {}
	for place, material in ipairs(change.materials) do
		is_sign[place - 1] = material.name == "sign" or nil
	end
	for _, block in ipairs(next(is_sign) and change.batch or {}) do
		for start = 1, #block.boxes, 6 do
			local low, high, shape, x, y, z = block.boxes:byte(start, start + 5)
			if is_sign[high * 256 + low] then
				local corner, side = vector.offset(block.origin, x, y, z), 2 ^ math.floor(shape / 16)
				for node = 0, side * side * (shape % 16 + 1) - 1 do
					local pos = vector.offset(corner, node % side, math.floor(node / side ^ 2), math.floor(node / side) % side)
					places[#places + 1] = pos
				end
			end
		end
	end
	return places
end

---For each town, its signs' words by the hash of their places.
---@type table<imagemap.Names, table<number, string?>?>
local words = setmetatable({}, { __mode = "k" })

---@param names imagemap.Names
---@return table<number, string?>
local function words_of(names)
	local by_place = words[names]
	if not by_place then
		by_place = {}
		for _, sign in ipairs(names.signs) do
			by_place[core.hash_node_position(gazetteer.position(names, sign[1]))] = sign[2]
		end
		words[names] = by_place
	end
	return by_place
end

---@param change imagemap.Change One that has just been written.
function signs.write_within(change)
	for _, pos in ipairs(change.area and nodes.by_role.sign ~= "air" and stamped_signs(change) or {}) do
		for index = #session.maps, 1, -1 do
			local names = gazetteer.of(session.maps[index])
			local name = names and words_of(names)[core.hash_node_position(pos)]
			if name then
				write(pos, name)
			end
		end
	end
end

---@param pos imagemap.Pos
---@return boolean
function signs.is_the_maps_own(pos)
	local meta = core.get_meta(pos)
	return meta:get(WRITTEN) == wording(meta)
end

return signs
