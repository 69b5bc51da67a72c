resource "kubernetes_secret_v1" "old_name" {
  metadata {
    name      = "pull"
    namespace = helm_release.greeting.namespace
  }
  data = { token = "canary-token" }
}
