output "name" {
  value = "canary-service"
}
