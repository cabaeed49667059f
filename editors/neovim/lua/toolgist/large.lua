--- Line numbers, jumps and searches for a panel that holds only a part of its output.
local daemons = require("toolgist.daemon")

local M = {}

local LINES_BEFORE, LINES_AFTER = 2000, 8000

local wanted = "" -- The text last searched for.

--- The daemon's `getDocumentLines` for the current buffer, if its rows are not the output's lines.
local function layout()
  local known = vim.b.toolgist_layout
  return known and not known.whole and known or nil
end

--- The output's line on a row; for a gap's row, the line before it, and true.
local function line_on(stretches, row)
  for stretch in vim.iter(stretches):rev() do
    if stretch.row < row then
      local within = row - stretch.row
      return stretch.line + math.min(within, stretch.count) - 1, within > stretch.count
    end
  end
  return 0, true
end

local function row_of(line)
  for _, stretch in ipairs(layout() and layout().stretches or {}) do
    if stretch.line <= line and line < stretch.line + stretch.count then
      return stretch.row + line - stretch.line + 1
    end
  end
end

--- For 'statuscolumn'.
function M.number()
  local known = layout()
  if not known then
    return ""
  end
  local line, is_gap = line_on(known.stretches, vim.v.lnum)
  local width = #tostring(known.totalLines)
  return ("%" .. width .. "s "):format((is_gap or vim.v.virtnum ~= 0) and "" or line)
end

function M.number_lines()
  if layout() then
    vim.wo[0][0].statuscolumn = "%C%#LineNr#%{v:lua.require'toolgist.large'.number()}"
  end
end

local function open_range(target, first)
  local stem, extension = vim.api.nvim_buf_get_name(0):match("^(.*/[^.]*).*(%.%w+)$")
  local uri = ("%s.lines-%d-%d%s"):format(stem, first, target.line + LINES_AFTER, extension)
  local buf = vim.fn.bufadd(uri)
  vim.b[buf].toolgist_root, vim.b[buf].toolgist_target = vim.b.toolgist_root, target
  vim.api.nvim_set_current_buf(buf)
  if layout() then -- It was loaded before.
    M.arrive()
  end
end

local function land(target)
  local row = row_of(target.line)
  if row then
    vim.fn.setcursorcharpos(row, target.column)
    vim.cmd("normal! zvzz")
  end
  return row
end

--- Goes to the line for which the current buffer was opened, and says whether there was one.
function M.arrive()
  local target = vim.b.toolgist_target
  vim.b.toolgist_target = nil
  if target and not land(target) and not target.is_first then
    -- The lines before it were too long for one document.
    open_range(vim.tbl_extend("force", target, { is_first = true }), target.line)
  end
  return target ~= nil
end

local function go(line, column)
  local target = { line = math.max(1, math.min(line, layout().totalLines)), column = column or 1 }
  vim.cmd("normal! m'")
  if not land(target) then
    open_range(target, math.max(1, target.line - LINES_BEFORE))
  end
end

--- Plain text, in either case unless it has a capital. The search wraps round the end.
local function find(backward)
  local win, buf, known = vim.fn.win_getid(), vim.fn.bufnr(), layout()
  local from = line_on(known.stretches, vim.fn.line("."))
  local params = {
    id = vim.api.nvim_buf_get_name(0):match("result/(%w+)"),
    pattern = (wanted:find("%u") and "" or "(?i)") .. wanted:gsub("%p", "\\%0"),
    backward = backward,
    limit = 1,
  }
  local function search(offset, wrapped)
    params.offset = math.max(1, offset)
    daemons.ask("searchOutput", vim.deepcopy(params), function(found)
      local match = found.matches[1]
      if not match and wrapped then
        search(wrapped)
      elseif not match then
        daemons.warn(("the output does not have `%s`"):format(wanted))
      elseif vim.api.nvim_win_is_valid(win) and vim.api.nvim_win_get_buf(win) == buf then
        vim.api.nvim_win_call(win, function()
          go(match.line, match.column)
        end)
      end
    end, vim.b[buf].toolgist_root)
  end
  search(backward and from or from + 1, backward and known.totalLines + 1 or 1)
end

local function prompt(key)
  local text = vim.fn.input(key)
  if text ~= "" then
    wanted = text
    vim.fn.setreg("/", (text:find("%u") and "\\C\\V" or "\\c\\V") .. vim.fn.escape(text, "\\"))
    find(key == "?")
  end
end

local function repeat_search(key)
  if wanted == "" then
    return prompt(key == "n" and "/" or "?")
  end
  find(key == "N")
end

local function to_line(key, count)
  go(count > 0 and count or key == "G" and math.huge or 1)
end

local ACTIONS = {
  G = to_line,
  gg = to_line,
  ["/"] = prompt,
  ["?"] = prompt,
  n = repeat_search,
  N = repeat_search,
}

function M.act(key)
  ACTIONS[key](key, vim.v.count)
end

--- Where the panel holds all of its output, the keys keep their usual meaning.
function M.map_keys(buf)
  for key in pairs(ACTIONS) do
    vim.keymap.set("n", key, function()
      return layout() and ("<Cmd>lua require('toolgist.large').act(%q)<CR>"):format(key) or key
    end, { buffer = buf, expr = true, desc = "As usual, but in the whole output" })
  end
  vim.api.nvim_clear_autocmds({ event = "CmdlineLeave", buffer = buf, group = "toolgist" })
  vim.api.nvim_create_autocmd("CmdlineLeave", {
    buffer = buf,
    group = "toolgist",
    callback = function()
      local line = vim.fn.getcmdtype() == ":" and vim.fn.getcmdline():match("^%s*(%d+)%s*$")
      if line and layout() and not vim.v.event.abort then
        vim.schedule(function()
          return layout() and go(tonumber(line))
        end)
      end
    end,
  })
end

return M
