-- Finds the mark, street, river or place that a typed name means.

local import = ... ---@type imagemap.Import
local gazetteer = import("shared/finding/gazetteer") ---@type imagemap.gazetteer
local marks = import("shared/class/marks") ---@type imagemap.marks
local session = import("session") ---@type imagemap.session

local S = core.get_translator("imagemap")

---@class imagemap.search
local search = {}

---`kind` is the word that tells it from others of its name, and `like` is as from `likeness`.
---@alias imagemap.Hit {name: string, feet: imagemap.Pos, kind: string, like: integer, score: number}

local MOST_RIVALS, TOWN_RANK, MARK_RANK = 4, 5, 6
local LETTER = "[\194-\244][\128-\191]*"

---As the core makes a name's key. "ß" may be typed as "ss".
---@param letters table<string, string>
---@param typed string
---@return string
local function key_of(letters, typed)
	local bare = typed:lower():gsub(LETTER, function(letter)
		return letters[letter] == "" and " " or letters[letter]
	end)
	return (bare:gsub("ß", "ss"):gsub("[^%w\128-\255]+", "_"):gsub("^_", ""):gsub("_$", ""))
end

---3 for the same name, 2 if it has each word, 1 if it has each as part of a word, and otherwise 0.
---@param key string
---@param wanted string
---@return integer
local function likeness(key, wanted)
	local padded, found = "_" .. key:gsub("ß", "ss") .. "_", 2
	if padded == "_" .. wanted .. "_" then
		return 3
	end
	for word in wanted:gmatch("[^_]+") do
		local is_part = not tonumber(word) and padded:find(word, 1, true)
		found = math.min(found, padded:find("_" .. word .. "_", 1, true) and 2 or is_part and 1 or 0)
	end
	return wanted == "" and 0 or found
end

---The best first.
---@param typed string
---@param from imagemap.Pos?
---@return imagemap.Hit[]
local function hits(typed, from)
	local found, letters = {}, {}
	local function add(name, feet, kind, like, rank)
		local score = 100 * like + 10 * rank - vector.distance(feet, from or feet) / 1e5
		found[#found + 1] = { name = name, feet = feet, kind = kind, like = like, score = score }
	end
	for _, map in ipairs(session.maps) do
		local names = gazetteer.of(map)
		letters = names and names.letters or letters
		local wanted = key_of(letters, typed)
		for _, entry in ipairs(names and names.entries or {}) do
			local like = likeness(entry.key, wanted)
			local feet = names and like > 0 and gazetteer.position(names, entry.feet)
			if feet and session.map_around(feet, 0) == map then
				local rank = entry.sort == "street" and math.max(entry.rank, 1.5) or entry.rank
				add(entry.name, feet, entry.rank == TOWN_RANK and "town" or entry.sort, like, rank)
			end
		end
	end
	for number, mark in ipairs(marks.all()) do
		local is_it = typed == mark.text or typed == tostring(number) or typed == marks.label(mark, number)
		local like = is_it and 3 or likeness(key_of(letters, mark.text), key_of(letters, typed))
		if like > 0 then
			add(mark.text, mark.feet, "mark", like, MARK_RANK + (typed == tostring(number) and 1 or 0))
		end
	end
	table.sort(found, function(one, other)
		return one.score > other.score
	end)
	return found
end

---Offers the other kinds of thing that have just the typed name, such as a town's river.
---@param found imagemap.Hit[]
---@param taken string? The kind that the player has gone to.
---@return string line Empty if there is nothing to add to the reply.
local function offer(found, taken)
	local commands, seen = {}, { [taken or ""] = true }
	for _, hit in ipairs(found) do
		local command = ("/imagemap goto %s %s"):format(hit.name, hit.kind)
		commands[#commands + 1], seen[hit.kind] = hit.like == 3 and not seen[hit.kind] and command or nil, true
	end
	return commands[1] and "\n" .. S("Others have that name too: @1", table.concat(commands, "; ")) or ""
end

---That offer, for a player who has gone to the map of this name.
---@param typed string
---@return string line
function search.namesakes(typed)
	return offer(hits(typed))
end

---Also gives the reply for whoever goes there. A name may be followed by its kind, as in "Pegnitz river".
---@param typed string
---@param from imagemap.Pos?
---@return imagemap.Pos? feet
---@return string? reply
function search.find(typed, from)
	local found, name, kind = hits(typed, from), typed:match("^(.-)%s+%(?(%a+)%)?$")
	local is_exact = found[1] and found[1].like == 3
	for _, hit in ipairs(name and not is_exact and hits(name, from) or {}) do
		if hit.like == 3 and hit.kind == kind:lower() then
			return hit.feet, S("Welcome to @1.", hit.name)
		end
	end
	if not found[1] then
		return nil
	end
	local rivals = {}
	for place = 2, is_exact and 0 or math.min(#found, MOST_RIVALS + 1) do
		rivals[#rivals + 1] = found[place].name
	end
	return found[1].feet, S("Welcome to @1.", found[1].name)
		.. (rivals[1] and " " .. S("Other places that fit: @1.", table.concat(rivals, "; ")) or "")
		.. (is_exact and offer(found, found[1].kind) or "")
end

return search
