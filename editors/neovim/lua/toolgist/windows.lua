local M = {}

--- The window in which the user works on files: this one, the last one, or any other in the tab.
function M.source()
  local current, last = vim.fn.win_getid(), vim.fn.win_getid(vim.fn.winnr("#"))
  return vim.iter({ current, last, unpack(vim.api.nvim_tabpage_list_wins(0)) }):find(function(win)
    return win ~= 0 and vim.bo[vim.api.nvim_win_get_buf(win)].buftype == ""
  end)
end

local waiting = {} -- By key, the last change that was asked for.

local function is_typing()
  local mode = vim.api.nvim_get_mode().mode
  return mode:find("^[iR]") ~= nil or vim.startswith(mode, "ni")
end

local function catch_up()
  if not is_typing() then
    local changes = waiting
    waiting = {}
    for _, change in pairs(changes) do
      change()
    end
    return true
  end
end

--- Virtual lines move the text below them, so in Insert mode a `change` to the current buffer
--- waits for its end. A later change with the same `key` takes its place.
function M.when_not_typing(buf, key, change)
  if not (is_typing() and buf == vim.api.nvim_get_current_buf()) then
    waiting[key] = nil
    return change()
  end
  if not next(waiting) then
    -- ModeChanged would also come for each `:normal` of the panel's, in the middle of typing.
    vim.api.nvim_create_autocmd("SafeState", { group = "toolgist", callback = catch_up })
  end
  waiting[key] = change
end

return M
