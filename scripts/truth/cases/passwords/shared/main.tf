output "teams" {
  value = ["billing", "search"]
}
