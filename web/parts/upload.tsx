/** A button that opens a file of the user's. */
export const Upload = ({
  accept,
  onFile,
  children,
}: {
  accept: string;
  onFile(file: File): void;
  children: string;
}) => (
  <label class="button upload">
    {children}
    <input
      type="file"
      accept={accept}
      onChange={({ currentTarget }) => {
        if (currentTarget.files?.[0]) onFile(currentTarget.files[0]);
        currentTarget.value = "";
      }}
    />
  </label>
);
