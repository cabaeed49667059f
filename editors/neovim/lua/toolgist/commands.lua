--- `:Toolgist` and its subcommands.
local calls = require("toolgist.calls")
local config = require("toolgist.config")
local daemons = require("toolgist.daemon")
local inline = require("toolgist.inline")
local panel = require("toolgist.panel")

local M = {}

local MODES = { "summary", "brief", "plain" }

--- `%` and `%:h` as words of their own; elsewhere it is the command's, as in `printf '%s'`.
local function expand_file_names(command)
  return (
    command:gsub("%S+", function(word)
      if word:gsub(":[phtre.~]", "") == "%" and vim.fn.expand("%") ~= "" then
        return vim.fn.shellescape(vim.fn.expand(word))
      end
    end)
  )
end

local function with_current(action)
  return function(_, invocation)
    local current = calls.current
    if not (current and current.id) then
      return daemons.warn("there is no result yet; :Toolgist results lists earlier ones")
    end
    action(current, invocation)
  end
end

--- In the panel, the result that it shows, which an agent's newer one does not replace.
local function with_result(action)
  return with_current(function(current, invocation)
    local id = vim.api.nvim_buf_get_name(0):match("^toolgist://result/(%w+)") or current.id
    daemons.ask("getResult", { id = id }, function(result)
      action(result, current.root, invocation)
    end, current.root)
  end)
end

local function open(entry, invocation)
  calls.current = { id = entry.id, uri = entry.uri, root = daemons.current_root() }
  panel.open(entry.uri, calls.current.root, invocation.mods)
end

local commands = { rerun = calls.rerun, cancel = calls.cancel }

function commands.run(command)
  if command == "" then
    return daemons.warn("usage: :Toolgist run {command}")
  end
  local cwd = vim.fn.getcwd()
  calls.save_project(daemons.current_root())
  calls.start("executeTool", {
    tool = "bash",
    arguments = {
      command = expand_file_names(command),
      cwd = cwd ~= daemons.current_root() and cwd or nil,
      timeout_seconds = config.options.timeout_seconds,
    },
  })
end

local function grep(pattern, literal)
  local has_capital = pattern:gsub("\\.", ""):find("%u")
  local ignore_case = vim.o.ignorecase and not (vim.o.smartcase and has_capital) or nil
  local arguments = { pattern = pattern, literal = literal, ignore_case = ignore_case }
  calls.start("executeTool", { tool = "grep", arguments = arguments }, function(result)
    if not literal and result and (result.error or ""):find("invalid pattern", 1, true) then
      grep(pattern, true) -- Such as `shipping(`, which was meant as text.
    end
  end)
end

function commands.grep(pattern)
  grep(pattern ~= "" and pattern or vim.fn.expand("<cword>"), pattern == "" or nil)
end

function commands.summarize(_, invocation)
  local first, last = invocation.line1 - 1, invocation.line2
  local lines = vim.api.nvim_buf_get_lines(
    0,
    invocation.range > 0 and first or 0,
    invocation.range > 0 and last or -1,
    false
  )
  calls.start("formatResult", { tool = "bash", output = table.concat(lines, "\n") .. "\n" })
end

local open_current = with_current(function(current, invocation)
  panel.open(current.uri, current.root, invocation.mods)
end)

function commands.open(id, invocation)
  if id == "" then
    return open_current(id, invocation)
  end
  daemons.ask("getResult", { id = id }, function(result)
    open(result, invocation)
  end)
end

commands.model = with_result(function(result, _, invocation)
  panel.open_text(
    ("[What the model saw of %s]"):format(result.id),
    result.llmContent,
    invocation.mods
  )
end)

commands.quickfix = with_result(require("toolgist.quickfix").open)

function commands.results(_, invocation)
  daemons.ask("listResults", vim.empty_dict(), function(listed)
    if #listed.results == 0 then
      return daemons.warn("this project has no results yet")
    end
    vim.ui.select(listed.results, {
      prompt = "Results",
      format_item = function(entry)
        local duration = entry.durationMs > 0 and (" (%.1f s)"):format(entry.durationMs / 1000)
        return inline.heading(entry, vim.o.columns) .. (duration or "")
      end,
    }, function(entry)
      return entry and open(entry, invocation)
    end)
  end)
end

function commands.clear()
  inline.clear()
  daemons.ask("clearProblems", vim.empty_dict(), function() end)
end

function commands.mode(mode)
  if not vim.list_contains(MODES, mode) then
    return daemons.warn("the modes are " .. table.concat(MODES, ", "))
  end
  require("toolgist").setup({ settings = { mode = mode } })
end

function commands.restart()
  for _, daemon in pairs(daemons.by_root) do
    daemon:stop()
  end
  daemons.get()
end

local function names()
  local all = vim.tbl_keys(commands)
  table.sort(all)
  return all
end

function M.dispatch(invocation)
  local name, argument = invocation.args:match("^%s*(%S*)%s*(.*)$")
  local command = commands[name ~= "" and name or "open"]
  if not command then
    return daemons.warn(("no command %s; there are %s"):format(name, table.concat(names(), ", ")))
  end
  command(argument, invocation)
end

function M.complete(lead, line, position)
  local name, rest = line:sub(1, position):match("%u%a*%s+(%S+)%s+(.*)")
  if name == "run" then
    return vim.fn.getcompletion(lead, rest == lead and "shellcmd" or "file")
  end
  return vim.tbl_filter(function(word)
    return vim.startswith(word, lead)
  end, not name and names() or name == "mode" and MODES or {})
end

return M
