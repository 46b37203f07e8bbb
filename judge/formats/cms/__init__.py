"""Tasks made for CMS or with task-maker, which have a task.yaml."""
