resource "kubernetes_namespace_v1" "apps" {
  metadata {
    name = "apps"
  }
}

resource "helm_release" "greeting" {
  name      = "greeting"
  namespace = kubernetes_namespace_v1.apps.metadata[0].name
  chart     = "${path.module}/chart"
  values    = [yamlencode({ text = "canary-text" })]
}

resource "kubernetes_cron_job_v1" "report" {
  metadata {
    name = "report"
  }
  spec {
    schedule = "0 1 * * *"
    job_template {
      metadata {}
      spec {
        template {
          metadata {}
          spec {
            container {
              name  = "report"
              image = "report:1"
            }
          }
        }
      }
    }
  }
}
