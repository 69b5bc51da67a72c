resource "kubernetes_secret_v1" "pull" {
  metadata {
    name      = "pull"
    namespace = helm_release.greeting.namespace
  }
  data = { token = "canary-token" }
}

moved {
  from = kubernetes_secret_v1.old_name
  to   = kubernetes_secret_v1.pull
}

import {
  to = kubernetes_namespace_v1.public
  id = "kube-public"
}

resource "kubernetes_namespace_v1" "public" {
  metadata {
    name = "kube-public"
  }
}
