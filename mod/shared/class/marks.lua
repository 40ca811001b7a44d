-- The marks of a world: those that came with its maps, and then those that players have made.

local import = ... ---@type imagemap.Import
local desk = import("shared/class/desk") ---@type imagemap.desk
local failure = import("shared/failure") ---@type imagemap.failure
local text = import("shared/text") ---@type imagemap.text

local S = core.get_translator("imagemap")

---@class imagemap.marks
local marks = {}

---`key` is set for one that came with a map.
---@alias imagemap.ListedMark {text: string, feet: imagemap.Pos, key: string?}

-- rust/formats/src/waypoints.rs has the same two limits.
local MOST_MARKS, MOST_LETTERS = 200, 60

---A map that is loaded again, or reset, has another id, and so gets all its marks back.
---@param map imagemap.Map
---@param number integer
---@return string
local function key_of(map, number)
	return ("%s %d %d"):format(map.name, map.id or 0, number)
end

---@return imagemap.ListedMark[]
function marks.all()
	local all = {}
	for _, session in ipairs(desk.sessions) do
		for _, map in ipairs(session.maps) do
			for number, mark in ipairs(map.marks) do
				local key = key_of(map, number)
				all[#all + 1] = not desk.notes.removed[key] and { text = mark.text, feet = mark.feet, key = key } or nil
			end
		end
	end
	table.insert_all(all, desk.notes.marks)
	return all
end

---@param typed string
---@param feet imagemap.Pos
---@return imagemap.Mark
function marks.add(typed, feet)
	local words = text.plain(typed):gsub("%c", " "):gsub(" +", " "):trim():gsub('^"(.*)"$', "%1"):trim()
	if words == "" then
		failure.raise(S("Say what is here, as in: /imagemap mark Old mill"))
	elseif text.letters(words) > MOST_LETTERS then
		failure.raise(S("A mark can have up to @1 letters. Make it shorter.", MOST_LETTERS))
	elseif #desk.notes.marks >= MOST_MARKS then
		failure.raise(S("There are @1 marks already. Remove some with /imagemap unmark.", #marks.all()))
	end
	local own, mark = { unpack(desk.notes.marks) }, { text = words, feet = feet }
	table.insert(own, mark)
	desk.change({ marks = own })
	return mark
end

---@param unwanted imagemap.ListedMark[]
function marks.remove(unwanted)
	local own, removed = {}, table.copy(desk.notes.removed)
	for _, mark in ipairs(desk.notes.marks) do
		own[#own + 1] = table.indexof(unwanted, mark) < 0 and mark or nil
	end
	for _, mark in ipairs(unwanted) do
		if mark.key then
			removed[mark.key] = true
		end
	end
	desk.change({ marks = own, removed = removed })
end

---Brings back those that came with a map.
---@param map imagemap.Map
function marks.restore(map)
	local removed = table.copy(desk.notes.removed)
	for number in ipairs(map.marks) do
		removed[key_of(map, number)] = nil
	end
	desk.change({ removed = removed })
end

---A trail's own names may be numbered already.
---@param mark imagemap.Mark
---@param number integer Its place among all.
---@return string
function marks.label(mark, number)
	return mark.text:find("^0*" .. number .. "%f[%D]") and mark.text or number .. ". " .. mark.text
end

return marks
