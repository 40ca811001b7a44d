-- Text for players is translatable. The log and other mods get it in plain English.

---@class imagemap.text
local text = {}

---@param translatable string
---@return string
function text.plain(translatable)
	return (translatable:gsub("\27%b()", ""):gsub("\27.", ""))
end

---@param level "error"|"warning"|"action"
---@param translatable string
function text.log(level, translatable)
	core.log(level, "[imagemap] " .. text.plain(translatable))
end

return text
