-- Starts the program imagemap as a helper, and carries calls to it. rust/cli/src/serve/ is the other end.
-- It uses nothing but `insecure`: another mod can have replaced any global, and any method of files and strings.

local insecure, is_windows = ... ---@type table, boolean
local io, string = insecure.io, insecure.string

local PIECE = 8000

---@class imagemap.Helper
---@field answers file*
---@field calls file*?

---@param word string
---@return string
local function quoted(word)
	if is_windows then
		-- Even in quotes, a percent sign could start a variable's name, so an empty slice of %cd% follows each one.
		-- A backslash would escape the quote after it.
		return '"' .. string.gsub(string.gsub(word, "\\", "/"), "%%", "%%%%cd:~,%%") .. '"'
	end
	return "'" .. string.gsub(word, "'", "'\\''") .. "'"
end

---@param helper imagemap.Helper
---@param count integer
---@return string? bytes Nothing if the helper has ended.
local function read(helper, count)
	local usual = io.input()
	io.input(helper.answers)
	-- Even a read of nothing would wait for a byte.
	local bytes = count == 0 and "" or io.read(count)
	io.input(usual)
	return bytes and #bytes == count and bytes or nil
end

---@param helper imagemap.Helper
---@param head string
---@param bytes string
local function write(helper, head, bytes)
	local usual = io.output()
	io.output(helper.calls)
	io.write(head, bytes)
	io.flush()
	io.output(usual)
end

---@param helper imagemap.Helper
---@return string?
local function receive(helper)
	local head = read(helper, 4)
	if not head then
		return nil
	end
	local a, b, c, d = string.byte(head, 1, 4)
	return read(helper, a + 256 * (b + 256 * (c + 256 * d)))
end

---@param helper imagemap.Helper
---@param call string
---@return string?
local function exchange(helper, call)
	local function digit(place)
		return (#call - #call % 256 ^ place) / 256 ^ place % 256
	end
	write(helper, string.char(digit(0), digit(1), digit(2), digit(3)), string.sub(call, 1, PIECE))
	for first = PIECE + 1, #call, PIECE do
		if not read(helper, 1) then
			return nil
		end
		write(helper, "", string.sub(call, first, first + PIECE - 1))
	end
	return receive(helper)
end

---Closing its output waits for it to end, which it does when its calls are closed.
---@param helper imagemap.Helper
local function stop(helper)
	if helper.calls then
		io.close(helper.calls)
	end
	io.close(helper.answers)
end

---@param command string
---@param fits fun(version: any, interface: any): boolean
---@return imagemap.Helper?
---@return "failed"|"other version"|nil
local function start(command, fits)
	local helper = { answers = io.popen(command, is_windows and "rb" or "r") } ---@type imagemap.Helper
	if not helper.answers then
		return nil, "failed"
	end
	local version, interface, calls, answers = receive(helper), receive(helper), receive(helper), receive(helper)
	-- As a reader too, since writing to a FIFO that has none would end the server.
	helper.calls = answers and io.open(calls, "r+b")
	local own_pipe = helper.calls and answers ~= "" and io.open(answers, "rb")
	if own_pipe then
		io.close(helper.answers)
		helper.answers = own_pipe
	end
	-- Until the helper has opened its end, closing ours would tell it nothing.
	local is_up = helper.calls and (own_pipe or answers == "") and exchange(helper, "\192")
	if is_up and fits(version, interface) then
		return helper
	end
	stop(helper)
	return nil, is_up and "other version" or "failed"
end

---@param program string
---@param world string
---@param samples string
---@param fits fun(version: any, interface: any): boolean
---@return imagemap.Gate?
---@return "failed"|"other version"|nil
return function(program, world, samples, fits)
	local command = quoted(program) .. " serve -- " .. quoted(world) .. " " .. quoted(samples)
	-- cmd.exe takes the outermost quotes away.
	command = is_windows and '"' .. command .. '"' or "exec " .. command .. " </dev/null"
	local helper, problem = start(command, fits)
	return helper and function(call)
		if call and insecure.type(call) ~= "string" then
			return nil
		end
		helper = helper or call and start(command, fits)
		local answer = helper and call and exchange(helper, call)
		if helper and not answer then
			stop(helper)
			helper = nil
		end
		return answer
	end, problem
end
