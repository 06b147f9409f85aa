# Make the two secrets that docs/deploy.md describes, then: kubectl apply --kustomize deploy/kubernetes
apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
resources:
  - postgres.yaml
  - referee.yaml
  - workers.yaml
images:
  - name: cardref
    newName: cardref # Where you pushed the image.
    newTag: 0.2.0
