-- Text for players is translatable. The log and other mods get it in plain English.

---@class imagemap.text
local text = {}

---@param translatable string
---@return string
function text.plain(translatable)
	return (translatable:gsub("\27%b()", ""):gsub("\27.", ""))
end

local LETTER = "[^\128-\191][\128-\191]*"

---@param words string
---@return integer
function text.letters(words)
	return select(2, words:gsub(LETTER, ""))
end

---@param words string
---@param most integer In letters.
---@return string
function text.shortened(words, most)
	return text.letters(words) > most and words:match(LETTER:rep(most - 1)) .. "…" or words
end

---@param level "error"|"warning"|"action"
---@param translatable string
function text.log(level, translatable)
	core.log(level, "[imagemap] " .. text.plain(translatable))
end

return text
